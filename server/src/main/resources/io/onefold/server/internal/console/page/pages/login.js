import { logIn } from "../app/api.js";
import { h } from "../app/dom.js";
import { submitter } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { logo } from "../parts/icons.js";
import { button, notice } from "../parts/widgets.js";

function keyFields() {
  return [
    input("Access key", { name: "accessKey", autocomplete: "username" }),
    input(
      "Secret key",
      { name: "secretKey", type: "password", autocomplete: "current-password" },
      "The keys that the server was started with. Unless you gave it some, they are in the file “credentials” in its data folder.",
    ),
  ];
}

function tokenField() {
  return [
    input(
      "Token",
      { name: "token", type: "password" },
      "It is in the file “admin.json” in the data folder, and new at each start.",
    ),
  ];
}

export function loginForm(hasExpired) {
  const alert = h("div", { role: "alert" }, hasExpired ? notice("info", null, "Your session has ended.") : null);
  const fields = h("div.stack", {}, keyFields());
  const other = button("Use the admin token", swap, "link");
  function swap() {
    const hadToken = fields.querySelector("[name=token]");
    fields.replaceChildren(...(hadToken ? keyFields() : tokenField()));
    other.textContent = hadToken ? "Use the admin token" : "Use the keys";
    alert.replaceChildren();
    fields.querySelector("input").focus();
  }
  return h(
    "main.login",
    {},
    h(
      "form.card",
      { onsubmit: submitter(alert, logIn) },
      h("h1.brand", {}, logo(), "Onefold"),
      fields,
      alert,
      h("button.primary", {}, "Log in"),
      other,
    ),
  );
}
