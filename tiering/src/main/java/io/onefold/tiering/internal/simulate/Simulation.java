package io.onefold.tiering.internal.simulate;

import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.cost.Prices;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Gives several tiers the same backups, collections and restores, day by day. */
public final class Simulation {

    private final Scenario scenario;
    private final int sets;
    private final History history;
    private final Need[] needs;
    private final Need[] indexed;
    private final List<SimulatedTier> tiers;
    private final List<Backup> backups = new ArrayList<>();
    private final Random restores;

    /** One file for each set. */
    private record Backup(int expiryDay, List<List<Piece>> files) {}

    private Simulation(Scenario scenario, List<Setup> setups) {
        this.scenario = scenario;
        sets = scenario.restoresPerYear().size();
        history = new History(scenario.workload(), sets);
        needs = new Need[history.pieces()];
        Arrays.fill(needs, Need.NONE);
        indexed = needs.clone();
        tiers = setups.stream()
                .map(setup -> new SimulatedTier(setup, scenario.workload().blockBytes(), needs, indexed))
                .toList();
        restores = new Random(~scenario.workload().seed());
    }

    /** Returns each setup's bill. */
    public static List<Bill> run(Scenario scenario, List<Setup> setups) {
        return new Simulation(scenario, setups).bills();
    }

    private List<Bill> bills() {
        int days = scenario.workload().days();
        List<List<Piece>> files = new ArrayList<>(Collections.nCopies(sets, List.of()));
        for (int day = 0; day < days; day++) {
            for (int set = 0; set < sets; set++) {
                files.set(set, history.next(set, day, files.get(set)));
            }
            live(day, files);
        }
        return tiers.stream().map(tier -> tier.close(days)).toList();
    }

    private void live(int today, List<List<Piece>> files) {
        backups.removeIf(backup -> backup.expiryDay == today);
        int keptDays = scenario.retention().keptDays(today);
        if (keptDays > 0) {
            backups.add(new Backup(today + keptDays, List.copyOf(files)));
            addNeeds(backups.getLast(), today);
            tiers.forEach(tier -> tier.push(files, today));
        }
        if ((today + 1) % scenario.collectEveryDays() == 0) {
            System.arraycopy(needs, 0, indexed, 0, needs.length);
            Arrays.fill(needs, Need.NONE);
            backups.forEach(backup -> addNeeds(backup, today));
            List<List<Piece>> kept =
                    backups.stream().flatMap(backup -> backup.files.stream()).toList();
            tiers.forEach(tier -> tier.collect(kept, today));
        }
        if (!backups.isEmpty()) {
            // One file stands for all of its set, and the sets take turns. So rare restores add no noise to the bill.
            int set = today % sets;
            List<Piece> file =
                    backups.get(restores.nextInt(backups.size())).files.get(set);
            double times = restoresPerDay(set) * backups.size() * sets;
            tiers.forEach(tier -> tier.restore(file, times));
        }
    }

    private void addNeeds(Backup backup, int today) {
        for (int set = 0; set < sets; set++) {
            Need need =
                    new Need(scenario.givesExpiry() ? backup.expiryDay : Need.UNKNOWN, (float) restoresPerDay(set), 1);
            for (Piece piece : backup.files.get(set)) {
                needs[piece.id()] = needs[piece.id()].plus(need, today);
            }
        }
    }

    private double restoresPerDay(int set) {
        return scenario.restoresPerYear().get(set) / Prices.DAYS_PER_YEAR;
    }
}
