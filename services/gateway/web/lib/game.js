// What is shown of any game: its status, why it has stopped, and the way to its events.

import { request } from "./api.js";
import { fill, h, whenChanged } from "./dom.js";
import { capitalised, counted, exact, shortId } from "./format.js";
import { icon } from "./icons.js";
import { button, errorLine } from "./widgets.js";

/** @import { Status } from "./schemas.js" */
/** @import { Activity, Summary } from "./types.js" */

const LONGEST_FILE_STEM = 60;

/** @type {string | undefined} */
let justCreatedId;

/**
 * Opens a game that this page has just made.
 * @param {Summary} summary
 */
export function openCreatedGame({ game, gameId }) {
  justCreatedId = gameId;
  location.hash = `#/${game}/${gameId}`;
}

/**
 * Whether this page has just created the game. It clears the mark, so only the first call can return true.
 *
 * Most games are over within milliseconds, so a new one is played back from its start. Any other is shown as it stands.
 * @param {string} id
 */
export function takeJustCreated(id) {
  const isNew = justCreatedId === id;
  justCreatedId = undefined;
  return isNew;
}

/**
 * A name for a download, without its extension.
 * @param {Pick<Summary, "gameId" | "name">} summary
 * @param {string} kind Stands, with the short id, for a name that the game lacks.
 */
export function fileStem({ gameId, name }, kind) {
  const words = name?.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu);
  return words ? words.join("-").slice(0, LONGEST_FILE_STEM) : `${kind}-${shortId(gameId)}`;
}

/**
 * @param {Status} status
 * @param {string} [label]
 */
export const statusPill = (status, label = capitalised(status)) => h("span", { class: `pill ${status}` }, label);

/**
 * Appends a running game's progress, and what it waits for, to a line of text.
 * @param {string} text
 * @param {Activity} activity
 */
export function withActivity(text, { progress, waitingFor }) {
  const parts = text ? [text] : [];
  if (progress) parts.push(`${exact(progress.done)} of ${exact(progress.total)} ${progress.unit}`);
  if (waitingFor) parts.push(`Waiting for ${waitingFor}`);
  return parts.join(" · ");
}

/** Says why a game has failed or paused by itself, and offers to retry a failed one. */
export function reasonNotice() {
  const element = h("div", { class: "notice", role: "status" });
  const show = whenChanged(
    (/** @type {Pick<Summary, "gameId" | "status" | "reason">} */ { gameId, status, reason }) => {
      if (!reason) return fill(element);
      const errors = errorLine();
      const retry = () => errors.attempt(() => request(`/games/${gameId}/retry`, { method: "POST" }));
      fill(
        element,
        icon("warning"),
        h("span", {}, `${capitalised(status)}: ${reason}`),
        status === "failed" && button("Retry", { onClick: retry }),
        errors.element,
      );
    },
  );
  return { element, update: (/** @type {Summary} */ { gameId, status, reason }) => show({ gameId, status, reason }) };
}

/** A link to a game's chain, with its length and its last hash. */
export function chainLink() {
  const length = h("span");
  const hash = h("code");
  const element = h("a", { class: "chain-link", hidden: true }, icon("chain"), length, hash);
  const update = (/** @type {Summary} */ summary) => {
    element.hidden = false;
    element.href = `#/games/${summary.gameId}`;
    element.title = `The events of game ${shortId(summary.gameId)}`;
    length.textContent = counted(summary.sequence + 1, "event");
    hash.textContent = summary.hash.slice(0, 8);
  };
  return { element, update };
}
