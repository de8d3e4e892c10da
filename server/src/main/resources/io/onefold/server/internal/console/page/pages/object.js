import { ApiError, downloadUrl, get, send } from "../app/api.js";
import { h } from "../app/dom.js";
import { moment, number, size } from "../app/format.js";
import { go, link } from "../app/view.js";
import { ask, toast } from "../parts/dialog.js";
import { icon } from "../parts/icons.js";
import { lockCard, overrideField } from "../parts/locks.js";
import { pager } from "../parts/paging.js";
import { downloadIcon, folderOf, isRetained, lastPart, lockBadges, trail } from "../parts/places.js";
import { share } from "../parts/sharing.js";
import { badge, button, card, facts, heading, name, notice, table, unseen } from "../parts/widgets.js";

function restore(version, view) {
  const { bucket, key } = view.query;
  ask({
    title: "Restore this version?",
    content: h(
      "p",
      {},
      `A copy of the version from ${moment(version.lastModified, "medium")} becomes the current `,
      name(key),
      ".",
    ),
    verb: "Restore",
    action: () => send("POST", "object/revert", { bucket, key, versionId: version.versionId }),
    done: () => {
      toast("Restored.");
      view.reload();
    },
  });
}

function deleteForGood(version, isTheOnly, view) {
  const { bucket, key, versionId, after } = view.query;
  const effect = version.deleteMarker
    ? ["Without this marker, the version of ", name(key), " before it shows again."]
    : [
        `The version from ${moment(version.lastModified, "medium")} of `,
        name(key),
        " is removed. This cannot be undone.",
      ];
  ask({
    title: "Delete for good?",
    content: [h("p", {}, effect), isRetained(version) && version.retention === "GOVERNANCE" && overrideField()],
    verb: "Delete",
    danger: true,
    action: async (values) => {
      const { spared } = await send("POST", "versions/delete", { bucket, ...values }, [
        { key, versionId: version.versionId },
      ]);
      if (spared.length > 0) {
        throw new ApiError("Spared", spared[0].cause);
      }
    },
    done: () => {
      toast("Deleted.");
      if (isTheOnly && !after) {
        go("bucket", { bucket, prefix: folderOf(key) });
      } else if (isTheOnly || versionId === version.versionId) {
        go("object", { bucket, key });
      } else {
        view.reload();
      }
    },
  });
}

function versionTable({ versions, next, details }, view) {
  const { bucket, key, after } = view.query;
  const row = (version) => {
    const { versionId, deleteMarker } = version;
    const isShown = versionId === details?.versionId;
    const time = moment(version.lastModified, "medium");
    return [
      h(
        "div.inline",
        {},
        deleteMarker
          ? time
          : h(
              "a",
              { href: link("object", { bucket, key, versionId, after }), "aria-current": isShown && "true" },
              time,
            ),
        deleteMarker ? badge("quiet", "Delete marker") : version.latest && badge("good", "Current"),
        lockBadges(version),
      ),
      h("code", {}, versionId),
      !deleteMarker && size(version.sizeBytes),
      h(
        "div.actions",
        {},
        !deleteMarker && !version.latest && button("Restore", () => restore(version, view), "small"),
        button("Delete", () => deleteForGood(version, versions.length === 1 && !next, view), "small.risky"),
        !deleteMarker && downloadIcon(bucket, key, versionId, `the version from ${time}`),
      ),
    ];
  };
  const columns = [["Stored"], ["Version", "wide"], ["Size", "number.wide"], [unseen("Actions"), "number"]];
  return h(
    "section.card.flush.stacked",
    {},
    h("div.card-head", {}, h("h2", {}, "Versions")),
    table(
      "Versions",
      columns,
      versions.map(row),
      versions.map((version) => version.versionId),
    ),
  );
}

function description(details) {
  const place = details.local ? "" : ", only in the cloud tier";
  return card(
    "Details",
    null,
    facts(
      ["Key", name(details.key)],
      ["Size", [size(details.sizeBytes), details.sizeBytes >= 1024 && ` (${number(details.sizeBytes)} bytes)`]],
      ["Modified", moment(details.lastModified)],
      ["ETag", h("code", {}, details.etag)],
      ["Owner", name(details.owner)],
      ["Storage class", details.storageClass + place],
    ),
  );
}

function metadata({ headers, metadata: own, tags }) {
  const pairs = (map, kind) =>
    Object.entries(map).map(([label, value]) => [[name(label), kind && badge("quiet", kind)], name(value)]);
  const all = [...pairs(headers, null), ...pairs(own, null), ...pairs(tags, "tag")];
  return card("Metadata and tags", null, all.length > 0 ? facts(...all) : h("p.muted", {}, "None."));
}

export default {
  title: ({ key = "" }) => lastPart(key),

  async load({ bucket = "", key = "", versionId = "", after = "" }) {
    const [server, settings, page] = await Promise.all([
      get("server"),
      get("bucket/settings", { bucket }),
      get("versions", { bucket, prefix: key, after }),
    ]);
    // The listing is by prefix, so longer keys may follow.
    const versions = page.entries.filter((version) => version.key === key);
    const details = await get("object/details", { bucket, key, versionId }).catch((error) => {
      if (error.code !== "NoSuchKey" || versions.length === 0) {
        throw error;
      }
      return null;
    });
    return { server, settings, versions, details, next: versions.length === page.entries.length ? page.next : null };
  },

  render(data, view) {
    const { bucket, key, versionId = "" } = view.query;
    const { details, settings, versions } = data;
    const isOlder = versions.some((version) => version.versionId === versionId && !version.latest);
    const actions = details?.customerKey === false && [
      button("Share", () => share({ bucket, key, versionId }, data.server.s3Url)),
      h(
        "a.button.primary",
        { href: downloadUrl(bucket, key, versionId), download: true },
        icon("download"),
        "Download",
      ),
    ];
    return [
      trail(bucket, folderOf(key)),
      heading(name(lastPart(key)), null, actions),
      h(
        "div.stack",
        {},
        !details && notice("info", "This object is deleted.", "Restore a version to bring it back."),
        isOlder &&
          notice(
            "info",
            "This is an older version.",
            h("a", { href: link("object", { bucket, key }) }, "Show the current one"),
          ),
        details?.customerKey &&
          notice("info", "Encrypted with its uploader's own key.", "Get it with an S3 client and that key."),
      ),
      h(
        "div.halves",
        {},
        details && [
          description(details),
          h("div.stack", {}, settings.objectLock && lockCard(bucket, details, view), metadata(details)),
        ],
      ),
      versionTable(data, view),
      pager("object", view.query, data.next),
    ];
  },
};
