/** Starts the viewer, which travels compressed: that saves a third of a typical page. */

import { inflate } from "./data/packet";

/** Filled in by hatch_build.py. */
declare const PACKED_VIEWER: string;

// The page's policy names the hash of exactly this text, and lets nothing else run.
const script = document.createElement("script");
script.type = "module";
script.textContent = new TextDecoder().decode(await inflate(PACKED_VIEWER));
document.body.append(script);
