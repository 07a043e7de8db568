/** Gives the map and the panel the ground and ink of the site's own style sheets. */

import { dark } from "../model/state";

/** The colours, one over the other. A canvas reads every notation of CSS, and three.js only some. */
function painted(...layers: string[]): number[] {
  const pen = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  for (const layer of layers) {
    pen.fillStyle = layer;
    pen.fillRect(0, 0, 1, 1);
  }
  return [...pen.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

const brightness = ([red, green, blue]: number[]) => red + green + blue;

function adopt(): void {
  const root = document.documentElement;
  for (const name of ["--ground", "--ink"]) root.style.removeProperty(name);
  const [page, body] = [root, document.body].map((element) => getComputedStyle(element));
  const ink = painted("gray", body.color);
  // Without a background, a browser's own is dark only under light text.
  const canvas = brightness(ink) > brightness(painted("silver")) ? "#121212" : "white";
  const ground = painted(canvas, page.backgroundColor, body.backgroundColor);
  const isDark = brightness(ground) < brightness(ink);
  root.style.setProperty("--ground", `rgb(${ground})`);
  root.style.setProperty("--ink", `rgb(${ink})`);
  root.dataset.siteStyle = isDark ? "dark" : "light";
  dark.value = isDark;
}

export function followSiteColours(): void {
  adopt();
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", adopt);
}
