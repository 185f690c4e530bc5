// The key that goes with the page's calls. Any server on this host is sent our cookie, but localStorage
// belongs to this port alone.

const NAME = "tomville-key";

const handed = /^#key=([0-9a-f]{64})$/.exec(location.hash)?.[1];
if (handed) {
  history.replaceState(null, "", location.pathname);
  try {
    localStorage.setItem(NAME, handed);
  } catch {
    // Where storage is forbidden, the key lasts as long as this page.
  }
}

export function keyHeader() {
  return { "X-Tomville-Key": pageKey() };
}

/** @returns {string} Empty if this browser has lost it. */
function pageKey() {
  try {
    // Read each time, because a newer link opened in another tab replaces the cookie too.
    return localStorage.getItem(NAME) ?? handed ?? "";
  } catch {
    return handed ?? "";
  }
}
