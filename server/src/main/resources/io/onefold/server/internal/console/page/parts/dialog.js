// Questions and short messages.

import { h } from "../app/dom.js";
import { sentence } from "../app/format.js";
import { button, notice } from "./widgets.js";

const TOAST_MILLIS = 5000;

export const toasts = h("div", { role: "status" });

export function toast(...text) {
  const item = h("p.toast", {}, text);
  toasts.replaceChildren(item);
  setTimeout(() => item.remove(), TOAST_MILLIS);
}

/** Runs `action` with a form's values, once at a time, and shows in `alert` why it failed. */
export function submitter(alert, action) {
  return async (event) => {
    event.preventDefault();
    const form = event.target;
    if (form.ariaBusy !== "true") {
      form.ariaBusy = "true";
      alert.replaceChildren();
      try {
        await action(Object.fromEntries(new FormData(form)));
      } catch (error) {
        alert.replaceChildren(notice("bad", null, sentence(error.message)));
      }
      form.ariaBusy = "false";
    }
  };
}

function open(title, form) {
  form.prepend(h("h2", { id: "dialog-title" }, title));
  const dialog = h("dialog", { "aria-labelledby": "dialog-title" }, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks before doing `action`. A failure keeps the dialog open with what was typed; after a success, `done` gets the result.
 * With no field to fill in, the focus starts on Cancel.
 */
export function ask({ title, content, verb, danger = false, action, done }) {
  const alert = h("div", { role: "alert" });
  const onsubmit = submitter(alert, async (values) => {
    const result = await action(values);
    dialog.close();
    dialog.remove();
    done?.(result);
  });
  const buttons = [button("Cancel", () => dialog.close()), h(danger ? "button.danger" : "button.primary", {}, verb)];
  const dialog = open(title, h("form", { onsubmit }, content, alert, h("div.actions", {}, buttons)));
}

export function tell(title, ...content) {
  const close = button("Done", () => dialog.close(), "primary");
  const onsubmit = (event) => event.preventDefault();
  const dialog = open(title, h("form", { onsubmit }, content, h("div.actions", {}, close)));
}

/** For a change that needs no question. */
export function attempt(change, view) {
  return change
    .catch((error) => tell("That did not work", notice("bad", null, sentence(error.message))))
    .then(() => view.reload());
}
