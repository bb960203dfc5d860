// What answers say beside their rows: notes above the view, and footers below it. They stay until
// the same route answers again, or the page is left.

import { fill, h } from "./dom.js";

const said = new Map();

function draw() {
  for (const part of ["notes", "footers"]) {
    const texts = [...new Set([...said.values()].flatMap((each) => each[part]))];
    const box = document.getElementById(part);
    // A screen reader would read unchanged notes out again.
    if (texts.join("") !== box.textContent)
      fill(
        box,
        texts.map((text) => h("p", text)),
      );
  }
}

export function showNotes(route, notes, footers) {
  said.set(route, { notes, footers });
  draw();
}

export function clearNotes() {
  said.clear();
  draw();
}
