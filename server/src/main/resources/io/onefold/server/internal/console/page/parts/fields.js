// The fields of forms.

import { h } from "../app/dom.js";

function labelled(label, control, hint) {
  return h("label.field", {}, h("span", {}, label), control, hint ? h("small.muted", {}, hint) : null);
}

export function input(label, properties, hint) {
  const plain = { required: true, autocomplete: "off", autocapitalize: "none", spellcheck: "false" };
  return labelled(label, h("input", { ...plain, ...properties }), hint);
}

/** `options` are pairs of a value and its text. */
export function select(label, name, options, chosen, hint) {
  const items = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return labelled(label, h("select", { name }, items), hint);
}

export function checkbox(label, properties, hint) {
  return h(
    "label.check",
    {},
    h("input", { type: "checkbox", value: "true", ...properties }),
    h("span", {}, label, hint ? h("small.muted", {}, hint) : null),
  );
}

export function copyable(label, value) {
  const field = h("input.mono", { readonly: true, value });
  const copy = h("button", { type: "button", "aria-label": `Copy the ${label.toLowerCase()}` }, "Copy");
  copy.onclick = () => {
    field.select();
    // Browsers keep navigator.clipboard from pages that come without TLS.
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  return h("div.copyable", {}, labelled(label, field), copy);
}
