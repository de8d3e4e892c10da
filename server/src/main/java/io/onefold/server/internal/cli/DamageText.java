package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.Checked;
import io.onefold.server.internal.storage.Condition;
import io.onefold.server.internal.text.Text;
import java.util.ArrayList;
import java.util.List;

/** Puts checks and a store's protection into words. */
final class DamageText {
    private DamageText() {}

    static String of(Checked checked, boolean afterRepair) {
        List<String> lines = new ArrayList<>();
        checked.problems().forEach(problem -> lines.add("problem: " + Text.printable(problem)));
        addRest(lines, checked.problemCount() - checked.problems().size(), "problem");
        checked.affected().forEach(lost -> lines.add("damaged: " + Text.printable(lost.name())));
        addRest(lines, checked.affectedCount() - checked.affected().size(), "damaged object");
        Long bytes = checked.checkedBytes();
        lines.add("checked " + Text.count(checked.checkedObjects(), "object")
                + (bytes == null ? "" : " in " + Text.size(bytes)) + ": " + verdict(checked, afterRepair));
        if (checked.protection().folders() > 1) {
            lines.add("protection: " + protection(checked.protection()));
        }
        return String.join("\n", lines);
    }

    private static void addRest(List<String> lines, long unlisted, String noun) {
        if (unlisted > 0) {
            lines.add("and " + Text.count(unlisted, "more " + noun));
        }
    }

    private static String verdict(Checked checked, boolean afterRepair) {
        if (checked.whole() && checked.problemCount() == 0) {
            return "no damage";
        }
        List<String> parts = new ArrayList<>();
        if (checked.problemCount() > 0) {
            parts.add(Text.count(checked.problemCount(), "problem")
                    + (afterRepair ? ", " + checked.repairedCount() + " repaired" : ""));
        }
        if (checked.affectedCount() > 0) {
            parts.add("what is named as damaged cannot be read; store it again, or remove it");
            if (checked.affected().stream().anyMatch(lost -> lost.key() == null)) {
                parts.add("where damaged metadata hides names, 'onefold repair --forget-lost' gives them up");
            }
        } else if (checked.whole()) {
            parts.add("the store is whole");
        } else if (!afterRepair) {
            parts.add("run 'onefold repair'");
        }
        return String.join("; ", parts);
    }

    static String protection(Condition store) {
        if (store.nodes() > 0) {
            return store.erasure() + " over " + Text.count(store.nodes(), "node") + "; " + margin(store)
                    + (store.repairsOwed() ? "; repairs are owed: see 'onefold cluster status'" : "");
        }
        if (store.folders() == 1) {
            return "none: one folder, no erasure code"
                    + (store.survivableFailures() < 0 ? "; some data is damaged" : "");
        }
        String lost = store.lostFolders() == 0 ? "" : ", " + store.lostFolders() + " of them lost";
        return store.erasure() + " over " + store.folders() + " folders" + lost + "; " + margin(store)
                + (store.writable() ? "" : "; read-only")
                + (store.repairsOwed() ? "; repairs are owed: run 'onefold repair'" : "");
    }

    private static String margin(Condition store) {
        if (store.survivableFailures() < 0) {
            return "some data may be lost";
        }
        return store.survivableFailures() == 0
                ? "would not survive the loss of another"
                : "survives the loss of any " + store.survivableFailures();
    }
}
