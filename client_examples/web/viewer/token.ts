/** The page's token. It is kept for this tab only, and travels only in a hello. */

const STORED_AS = "camrig token";

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Takes `#token=...` out of the address and of the history, and returns the token. */
export function takeTokenFromAddress(): string | undefined {
  // URLSearchParams would read the "+" of a Base64 token as a space.
  const token = /^#token=(.*)$/.exec(location.hash)?.[1];
  if (token === undefined) {
    return undefined;
  }
  const address = location.pathname + location.search;
  // Chromium's History page lists the link after `replaceState` alone, but not once it has
  // redirected. A change of fragment counts as that, and loads nothing.
  location.replace("#");
  history.replaceState(null, "", address);
  return decoded(token).trim();
}

/** "" if there is none. */
export function storedToken(): string {
  try {
    return sessionStorage.getItem(STORED_AS) ?? "";
  } catch {
    return "";
  }
}

export function storeToken(token: string): void {
  try {
    sessionStorage.setItem(STORED_AS, token);
  } catch {
    // The browser blocks storage, so the token lasts only until the page is reloaded.
  }
}
