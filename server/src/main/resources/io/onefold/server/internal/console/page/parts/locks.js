// A version's retention and legal hold.

import { send } from "../app/api.js";
import { h } from "../app/dom.js";
import { capital, moment } from "../app/format.js";
import { ask, attempt } from "./dialog.js";
import { checkbox, input, select } from "./fields.js";
import { isRetained } from "./places.js";
import { button, card, facts } from "./widgets.js";

export function modeField(chosen) {
  const modes = [
    ["none", "None"],
    ["governance", "Governance: an operator can lift it"],
    ["compliance", "Compliance: nobody can lift or shorten it"],
  ];
  return select("Retention", "mode", modes, chosen?.toLowerCase() ?? "governance");
}

export function overrideField() {
  return checkbox("Override the governance lock", { name: "bypassGovernance" });
}

/** As a field of the type datetime-local has it. */
function localTime(millis) {
  return new Date(millis - 60_000 * new Date(millis).getTimezoneOffset()).toISOString().slice(0, 16);
}

function changeRetention(version, details, view) {
  const isLocked = isRetained(details);
  // Rounded up, since the field has no seconds and a lock must not get shorter by that.
  const until = isLocked ? Math.ceil(Date.parse(details.retainUntil) / 60_000) * 60_000 : Date.now() + 86_400_000;
  ask({
    title: "Lock this version",
    content: [
      modeField(isLocked ? details.retention : null),
      input("Until", { name: "until", type: "datetime-local", value: localTime(until) }),
      isLocked && details.retention === "GOVERNANCE" && overrideField(),
    ],
    verb: "Save",
    action: (values) =>
      send("PUT", "object/retention", { ...version, ...values, until: new Date(values.until).toISOString() }),
    done: () => view.reload(),
  });
}

export function lockCard(bucket, details, view) {
  const version = { bucket, key: details.key, versionId: details.versionId };
  const retention = isRetained(details)
    ? `${capital(details.retention.toLowerCase())}, until ${moment(details.retainUntil)}`
    : "None";
  const toggleHold = () => attempt(send("PUT", "object/hold", { ...version, enabled: !details.legalHold }), view);
  return card(
    "Locks",
    null,
    facts(["Retention", retention], ["Legal hold", details.legalHold ? "On" : "Off"]),
    h(
      "div.actions",
      {},
      button("Change the retention", () => changeRetention(version, details, view)),
      button(details.legalHold ? "Lift the hold" : "Place a hold", toggleHold),
    ),
  );
}
