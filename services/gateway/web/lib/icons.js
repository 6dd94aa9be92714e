// Line icons on a grid of 24.

import { svg } from "./dom.js";

const PATHS = {
  life: "M11 4h2v2h-2zM18 11h2v2h-2zM4 18h2v2H4zM11 18h2v2h-2zM18 18h2v2h-2z",
  three: "M4 12h16M11.5 5h1v1h-1zM11.5 18h1v1h-1z",
  aliens: "M8 10a4 4.5 0 0 1 8 0M3 13c0-2 4-3 9-3s9 1 9 3-4 3-9 3-9-1-9-3zM8 19l-1 2M16 19l1 2M12 19v2",
  studies: "M9 3h6M10 3v6l-5.3 9.2A1.9 1.9 0 0 0 6.3 21h11.4a1.9 1.9 0 0 0 1.6-2.8L14 9V3M7 15h10",
  census: "M5 5h14M5 9.7h9M5 14.3h5M5 19h2",
  trials: "M4 4v16h16M7.5 16.5C10 9 13 7 20 6.5",
  games: "M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1",
  system: "M3 12h4l3-7 4 14 3-7h4",
  play: "M7 5v14l12-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  step: "M6 6v12l9-6zM18 6v12",
  reset: "M4 5v5h5M4.6 10A8 8 0 1 1 5 15.5",
  dice: "M7 4h10a3 3 0 0 1 3 3v10a3 3 0 0 1-3 3H7a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8.2 8.2h.6v.6h-.6zM11.7 11.7h.6v.6h-.6zM15.2 15.2h.6v.6h-.6z",
  rewind: "M18 6v12l-9-6zM6 6v12",
  undo: "M8 5L4 9l4 4M4 9h10.5a5 5 0 0 1 0 10H10",
  redo: "M16 5l4 4-4 4M20 9H9.5a5 5 0 0 0 0 10H14",
  select: "M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3",
  follow: "M12 6a6 6 0 0 0 0 12 6 6 0 0 0 0-12zM12 3v3M12 18v3M3 12h3M18 12h3M12 12h.1",
  cut: "M7 15a2.8 2.8 0 1 0 .1 0zM17 15a2.8 2.8 0 1 0 .1 0zM8.6 15.5L17 3.5M15.4 15.5L7 3.5",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4",
  rotate: "M20 5v5h-5M19.4 10A8 8 0 1 0 19 15.5",
  flipAcross: "M12 3v18M8.5 7v10H3zM15.5 7v10H21z",
  flipDown: "M3 12h18M7 8.5h10V3zM7 15.5h10V21z",
  fill: "M5 5h14v14H5zM5 12l7-7M5 19L19 5M12 19l7-7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5L20 20",
  picture: "M4 5h16v14H4zM4 16l5-5 4 4 2.5-2.5L20 17M15.5 9h.1",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM13 7l4 4",
  move: "M12 3v18M3 12h18M9.5 5.5L12 3l2.5 2.5M9.5 18.5L12 21l2.5-2.5M5.5 9.5L3 12l2.5 2.5M18.5 9.5L21 12l-2.5 2.5",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  library: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
  upload: "M12 15V4M8 8l4-4 4 4M4 15v5h16v-5",
  download: "M12 4v11M8 11l4 4 4-4M4 15v5h16v-5",
  chain: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  shield: "M12 3l8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zM8.5 12l2.5 2.5 4.5-5",
  close: "M6 6l12 12M18 6L6 18",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  warning: "M12 4l9 16H3zM12 10v4M12 17v.1",
  theme: "M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5z",
  outward: "M8 16l9-9M9 7h8v8",
  person: "M12 4a4 4 0 0 0 0 8 4 4 0 0 0 0-8zM5 20c1-3.5 3.5-5 7-5s6 1.5 7 5",
  service: "M4 5h16v6H4zM4 13h16v6H4zM7.5 8h.1M7.5 16h.1",
  exchange: "M3 12h6M9 12c5 0 4-7 9-7h3M9 12h12M9 12c5 0 4 7 9 7h3",
  message: "M4 6h16v12H4zM4 7l8 6 8-6",
  plug: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.5 12.5L20 4M16 8l3 3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}
