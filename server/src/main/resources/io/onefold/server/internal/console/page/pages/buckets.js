import { get, send } from "../app/api.js";
import { h } from "../app/dom.js";
import { day, number, size } from "../app/format.js";
import { go, link } from "../app/view.js";
import { ask } from "../parts/dialog.js";
import { checkbox, input, select } from "../parts/fields.js";
import { icon } from "../parts/icons.js";
import { pager } from "../parts/paging.js";
import { button, empty, heading, name, table } from "../parts/widgets.js";

const COLUMNS = [
  ["Name"],
  ["Owner", "wide"],
  ["Created", "wide"],
  ["Objects", "number"],
  ["Older versions", "number.wide"],
  ["Size", "number"],
];

function create(users) {
  ask({
    title: "New bucket",
    content: [
      input("Name", { name: "bucket" }, "3 to 63 lower-case letters, digits, dots and hyphens."),
      select(
        "Owner",
        "owner",
        users.map((user) => [user.name, user.name]),
        "onefold",
        "Only its owner's keys reach it over S3, unless a policy says more.",
      ),
      checkbox("Keep versions", { name: "versioning" }, "What is replaced or deleted can be brought back."),
      checkbox(
        "Object Lock",
        { name: "objectLock" },
        "Versions can be locked against deletion. This cannot be turned off.",
      ),
    ],
    verb: "Create",
    action: (values) => send("POST", "bucket", values).then(() => values.bucket),
    done: (bucket) => go("bucket", { bucket }),
  });
}

function row(bucket) {
  return [
    h("a.item", { href: link("bucket", { bucket: bucket.name }) }, icon("buckets"), name(bucket.name)),
    name(bucket.owner),
    day(bucket.created),
    number(bucket.objects),
    number(bucket.noncurrentVersions),
    size(bucket.givenBytes),
  ];
}

export default {
  title: () => "Buckets",

  async load({ after = "" }) {
    const [buckets, users] = await Promise.all([get("buckets", { after }), get("users")]);
    return { buckets, users: users.entries };
  },

  render({ buckets, users }, view) {
    return [
      heading(
        "Buckets",
        "Sizes are as given. All buckets share the data that is stored.",
        button([icon("plus"), "New bucket"], () => create(users), "primary"),
      ),
      h(
        "section.card.flush",
        {},
        buckets.entries.length > 0
          ? table("Buckets", COLUMNS, buckets.entries.map(row))
          : empty("buckets", "No buckets yet", "A bucket holds objects, and has an owner and its own rules."),
      ),
      pager("buckets", view.query, buckets.next),
    ];
  },
};
