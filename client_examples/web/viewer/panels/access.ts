import { type Client, ErrorCode, Role, ServerError } from "../../client";
import { find, setText } from "../dom";
import type { Session } from "../session";
import { storeToken, takeTokenFromAddress } from "../token";

const ROLE_NAMES: Partial<Record<Role, string>> = {
  [Role.SPECTATOR]: "Spectator",
  [Role.FEEDER]: "Feeder",
  [Role.OPERATOR]: "Operator",
};

/** Why the server turned the page away, if another token might do better. */
export function denialOf({ state, failure }: Client): ServerError | undefined {
  const denied =
    state === "refused" &&
    failure instanceof ServerError &&
    [ErrorCode.UNAUTHENTICATED, ErrorCode.PERMISSION_DENIED].includes(failure.code);
  return denied ? failure : undefined;
}

export function askForToken(): void {
  const dialog = find<HTMLDialogElement>("#token-dialog");
  if (!dialog.open) {
    dialog.showModal();
  }
}

/** The role in the top bar, and the dialog that takes a token. */
export function mountAccess(session: Session): void {
  const { client } = session;
  const badge = find("#role");
  const dialog = find<HTMLDialogElement>("#token-dialog");
  const input = find<HTMLInputElement>("#token");
  const use = (token: string): void => {
    dialog.close();
    storeToken(token);
    session.rejoin(token);
  };

  find("#token-in-clear").hidden = isSecureContext;
  badge.addEventListener("click", askForToken);
  dialog.addEventListener("close", () => {
    input.value = "";
  });
  find("#token-cancel").addEventListener("click", () => dialog.close());
  find("#token-forget").addEventListener("click", () => use(""));
  find("#token-form").addEventListener("submit", (event) => {
    event.preventDefault();
    use(input.value.trim());
  });
  // A link that differs only in its fragment does not load the page again.
  addEventListener("hashchange", () => {
    const token = takeTokenFromAddress();
    if (token !== undefined) {
      use(token);
    }
  });
  client.on("state", () => {
    const denial = denialOf(client);
    if (denial?.code === ErrorCode.UNAUTHENTICATED) {
      storeToken("");
    }
    if (denial) {
      askForToken();
    }
  });
  session.watch(() => {
    const name = client.state === "refused" ? undefined : ROLE_NAMES[client.role];
    const delay = Number(client.spectatorDelay.toFixed(2));
    badge.hidden = !name;
    badge.dataset.role = name?.toLowerCase() ?? "";
    setText(find("b", badge), name ?? "");
    setText(find("span", badge), delay > 0 ? `${delay} s behind` : "");
    // With no token there was no mistake, and the dialog's own words say what is needed.
    setText(find("#token-error"), session.hasToken ? (denialOf(client)?.message ?? "") : "");
    setText(find("#token-title"), denialOf(client) ? "This room needs a token" : "Use a token");
    find("#token-forget").hidden = !session.hasToken;
  });
}
