/** What all addresses of one web page share, whatever their scheme, `www.`, `.html`, last slash or tracking. */

export interface LinkKey {
  host: string;
  /** With the query, which some sites name their pages by. */
  path: string;
  hash: string;
}

const TRACKING = /^(utm_\w+|fbclid|gclid|msclkid|yclid|igshid|mc_[ce]id)$/;

export function linkKey(link: string, base: string): LinkKey | undefined {
  try {
    const { host, pathname, searchParams, hash } = new URL(link, base);
    const query = new URLSearchParams([...searchParams].filter(([name]) => !TRACKING.test(name)).sort());
    // A percent sign that starts no escape stands for itself.
    const path = decodeURIComponent(pathname.replace(/%(?![\da-f]{2})/gi, "%25")).normalize();
    return {
      host: host.replace(/^www\./, ""),
      path: `${path.replace(/(\/index)?\.html?$|\/$/, "")}?${query}`,
      hash,
    };
  } catch {
    return undefined;
  }
}
