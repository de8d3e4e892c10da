import { get, send } from "../app/api.js";
import { h } from "../app/dom.js";
import { count, day, size } from "../app/format.js";
import { go } from "../app/view.js";
import { ask, toast } from "../parts/dialog.js";
import { input } from "../parts/fields.js";
import { modeField } from "../parts/locks.js";
import { trail } from "../parts/places.js";
import { badge, button, heading, name } from "../parts/widgets.js";

const GIB = 2 ** 30;

function setting(title, state, text, action) {
  return h("div.setting", {}, h("div", {}, h("h2.inline", {}, title, state), h("p.muted", {}, text)), action);
}

/** `parameters` turns the form's values into those of the route. */
function change(view, route, question, parameters) {
  ask({
    verb: "Save",
    ...question,
    action: (values) => send("PUT", route, { bucket: view.query.bucket, ...parameters(values) }),
    done: () => view.reload(),
  });
}

function versioning(settings, view) {
  const isOn = settings.versioning === "ENABLED";
  const verb = isOn ? "Suspend" : "Keep versions";
  const effect = isOn
    ? "The versions that exist stay. From now on, what is stored can be replaced for good."
    : "Older versions take room until they are deleted. Versioning can be suspended later, but not turned off.";
  const question = { title: `${verb}?`, content: h("p", {}, effect), verb };
  return setting(
    "Versioning",
    badge(isOn ? "good" : "quiet", { OFF: "Off", ENABLED: "On", SUSPENDED: "Suspended" }[settings.versioning]),
    "What is replaced or deleted can be brought back.",
    !settings.objectLock && button(verb, () => change(view, "bucket/versioning", question, () => ({ enabled: !isOn }))),
  );
}

function objectLock({ objectLock: isOn, defaultRetention: usual }, view) {
  const [, length, unit] = usual?.period.match(/P(\d+)([DY])/) ?? [];
  const edit = () => {
    const days = usual ? length * (unit === "Y" ? 365 : 1) : 30;
    const content = [
      h(
        "p",
        {},
        isOn
          ? "This holds for the versions that are stored from now on."
          : "Object Lock brings versioning, and neither can be turned off again.",
      ),
      modeField(usual?.mode ?? "none"),
      input("Days", { name: "days", type: "number", min: 1, max: 36_500, value: days }),
    ];
    change(view, "bucket/lock", { title: "Lock new versions", content }, (values) => values);
  };
  const text = usual
    ? `New versions are locked for ${count(Number(length), unit === "Y" ? "year" : "day")}, in ${usual.mode.toLowerCase()} mode.`
    : "Versions can be locked against deletion, each by itself or all by default.";
  return setting(
    "Object Lock",
    badge(isOn ? "good" : "quiet", isOn ? "On" : "Off"),
    text,
    button(isOn ? "Change the default" : "Turn on", edit),
  );
}

function quota({ quotaBytes }, summary, view) {
  const field = {
    name: "limit",
    type: "number",
    min: 0.000001,
    step: "any",
    required: false,
    value: quotaBytes && quotaBytes / GIB,
  };
  const edit = () =>
    change(
      view,
      "bucket/quota",
      { title: "Quota", content: input("Limit in GiB", field, "Leave it empty for no limit.") },
      ({ limit }) => ({
        bytes: limit ? Math.round(limit * GIB) : "none",
      }),
    );
  return setting(
    "Quota",
    badge(quotaBytes ? "info" : "quiet", quotaBytes ? size(quotaBytes) : "None"),
    `It limits the bytes given, of which the bucket has ${size(summary.givenBytes + summary.uploadBytes)}.`,
    button("Change the quota", edit),
  );
}

function removal(bucket) {
  const question = {
    title: "Delete the bucket?",
    content: h("p", {}, name(bucket), " is removed, with its policy and rules."),
    verb: "Delete",
    danger: true,
    action: () => send("DELETE", "bucket", { bucket }),
    done: () => {
      toast("Deleted ", name(bucket), ".");
      go("buckets");
    },
  };
  return setting(
    "Delete the bucket",
    null,
    "Only a bucket without objects and versions can be deleted.",
    button("Delete", () => ask(question), "risky"),
  );
}

export default {
  title: () => "Settings",

  async load({ bucket = "" }) {
    const [summary, settings] = await Promise.all([get("bucket", { bucket }), get("bucket/settings", { bucket })]);
    return { summary, settings };
  },

  render({ summary, settings }, view) {
    return [
      trail(summary.name, ""),
      heading("Settings", ["Created on ", day(summary.created), ", and owned by ", name(summary.owner), "."]),
      h(
        "section.card.flush",
        {},
        versioning(settings, view),
        objectLock(settings, view),
        quota(settings, summary, view),
        removal(summary.name),
      ),
    ];
  },
};
