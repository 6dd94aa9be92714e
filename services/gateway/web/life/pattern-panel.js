// The game's name, and what its pattern is or becomes.

import { fill, h } from "../lib/dom.js";
import { capitalised } from "../lib/format.js";
import { nameBox } from "../lib/name.js";
import { debounced } from "../lib/pacing.js";
import { button, describeError, errorLine, row } from "../lib/widgets.js";
import { ashList, identityFacts, isEdit } from "./identity.js";

/** @import { Finding, Identifier } from "./identity.js" */
/** @import { Session } from "./session.js" */

/** A larger pattern can take the server many seconds, so it is identified only when the person asks. */
const MOST_CELLS_IDENTIFIED_UNASKED = 2_000n;
/** So that a drawing is not identified after every stroke. */
const QUIET_MS = 400;

/**
 * @param {Session} session
 * @param {{identify: Identifier, onSpaceship: () => void}} owner
 * @param {AbortSignal} signal
 */
export function patternPanel(session, { identify, onSpaceship }, signal) {
  const errors = errorLine();
  const name = nameBox("Untitled", (text) => errors.attempt(() => session.rename(text)));
  session.watchActivity(() => name.show(session.name));
  const findings = h("div", { class: "stack", role: "status", "aria-label": "What it is" });
  const ask = button("Identify", { onClick: () => load({ isAsked: true }) });
  ask.title = "What this pattern is or becomes";

  let request = new AbortController();
  /** The game's sequence when the findings were last asked for or dropped. Only a later edit makes them stale. */
  let askedAt = Infinity;

  /** @type {(finding: Finding, signal: AbortSignal) => void} */
  function show(finding, signal) {
    const { kind, objects, apgcode, lifespan, reason } = finding.identity;
    const hasAsh = objects.length > 0 && !apgcode;
    fill(
      findings,
      identityFacts(finding),
      !!lifespan && session.settings.grid.kind !== "unbounded" && h("small", {}, "On this grid, with its edges."),
      reason && h("small", {}, capitalised(reason)),
      hasAsh && ashList(finding.identity, errors.show, signal),
    );
    // A board that has been edited is still being built, so the camera stays where it is.
    if (kind === "spaceship" && !lifespan && !session.settings.canUndo) onSpaceship();
  }

  /** @param {{isAsked: boolean}} options */
  async function load({ isAsked }) {
    forget();
    const current = AbortSignal.any([signal, request.signal]);
    ask.ariaBusy = "true";
    try {
      const finding = await identify(current);
      if (current.aborted) return;
      if (isAsked || finding.identity.kind !== "unknown") show(finding, current);
      else fill(findings);
    } catch (error) {
      if (current.aborted) return;
      fill(findings, isAsked && h("small", {}, `Not identified: ${describeError(error)}`));
    }
    ask.ariaBusy = null;
    findings.inert = false;
  }

  /** The old findings stay, dimmed, so that the controls below do not jump about with every edit. */
  function forget() {
    request.abort();
    request = new AbortController();
    askedAt = session.summary?.sequence ?? 0;
    ask.ariaBusy = null;
    findings.inert = true;
  }

  // Only for an endless game. Any other gets a report at its dead end, which the findings would give away.
  const loadUnasked = debounced(
    () => {
      const population = BigInt(session.result.population);
      if (ask.ariaBusy || (findings.firstChild && !findings.inert)) return;
      const isWanted = session.settings.endless && session.states === 2;
      if (isWanted && population > 0n && population <= MOST_CELLS_IDENTIFIED_UNASKED) load({ isAsked: false });
      else fill(findings);
    },
    QUIET_MS,
    signal,
  );
  session.watchEvents((event) => {
    if (event.sequence <= askedAt || !isEdit(event)) return;
    forget();
    loadUnasked();
  });
  session.watch((before) => {
    ask.disabled = !session.summary;
    if (session.summary && !before) askedAt = session.summary.sequence;
    if (session.settings.endless !== before?.settings.endless) loadUnasked();
  });

  return h("section", { class: "panel stack about" }, row(name.element, ask), errors.element, findings);
}
