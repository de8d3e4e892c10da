import { get, send } from "../app/api.js";
import { h } from "../app/dom.js";
import { day, visible } from "../app/format.js";
import { ask, tell } from "../parts/dialog.js";
import { copyable, input } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { pager } from "../parts/paging.js";
import { badge, button, heading, name, notice } from "../parts/widgets.js";

const FIRST_USER = "onefold";

function issue(view, question) {
  ask({
    ...question,
    done: (key) => {
      view.reload();
      tell(
        ["A key for ", name(key.name)],
        copyable("Access key", key.accessKey),
        copyable("Secret key", key.secretKey),
        notice("warn", "Copy the secret now.", "It is not shown again."),
      );
    },
  });
}

function confirm(view, verb, title, text, action) {
  ask({ title, content: h("p", {}, text), verb, danger: true, action, done: () => view.reload() });
}

function keyRow(user, accessKey, view) {
  const text = [
    "Clients and share links that use ",
    h("code", {}, name(accessKey)),
    " fail from their next request on.",
  ];
  const revoke = () =>
    confirm(view, "Revoke", "Revoke this key?", text, () =>
      send("POST", "user/revoke", { name: user.name }, { accessKey }),
    );
  return h(
    "li",
    { "data-key": accessKey },
    h("code", {}, name(accessKey)),
    button("Revoke", revoke, "link.risky", { "aria-label": `Revoke ${visible(accessKey)}` }),
  );
}

function userRow(user, view) {
  const who = { name: user.name };
  const isFirst = user.name === FIRST_USER;
  const addKey = () =>
    issue(view, {
      title: "Add a key?",
      content: h("p", {}, name(user.name), " gets one more key. The others go on working."),
      verb: "Add",
      action: () => send("POST", "user/key", who),
    });
  const rotate = () =>
    issue(view, {
      title: "Rotate the keys?",
      content: h("p", {}, name(user.name), " gets one new key, and those listed here fail from their next request on."),
      verb: "Rotate",
      danger: true,
      action: () => send("POST", "user/rotate", who),
    });
  const remove = () =>
    confirm(view, "Remove", "Remove this user?", [name(user.name), " and all its keys are removed."], () =>
      send("DELETE", "user", who),
    );
  const note = isFirst
    ? "It has the keys that the server was started with."
    : `Added on ${day(user.created)}.${user.accessKeys.length > 0 ? "" : " It has no key."}`;
  return h(
    "section.setting",
    { "aria-label": visible(user.name), "data-key": user.name },
    h(
      "div",
      {},
      h("h2.inline", {}, name(user.name), isFirst && badge("info", "First user")),
      h("p.muted", {}, note),
      h(
        "ul.keys",
        {},
        user.accessKeys.map((accessKey) => keyRow(user, accessKey, view)),
      ),
    ),
    h(
      "div.actions",
      {},
      button("Add a key", addKey, "small"),
      user.accessKeys.length > 0 && button("Rotate", rotate, "small"),
      !isFirst && button("Remove", remove, "small.risky"),
    ),
  );
}

export default {
  title: () => "Users",
  load: ({ after = "" }) => get("users", { after }),

  render(users, view) {
    const add = () =>
      issue(view, {
        title: "New user",
        content: input("Name", { name: "name" }),
        verb: "Add",
        action: (values) => send("POST", "user", values),
      });
    return [
      heading(
        "Users",
        "Each reaches its own buckets over S3. None but the first can log in here.",
        button([icon("plus"), "New user"], add, "primary"),
      ),
      h(
        "div.card.flush",
        {},
        users.entries.map((user) => userRow(user, view)),
      ),
      pager("users", view.query, users.next),
    ];
  },
};
