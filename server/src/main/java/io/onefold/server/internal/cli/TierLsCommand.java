package io.onefold.server.internal.cli;

import io.onefold.objects.ObjectInfo;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.cost.Need;
import io.onefold.tiering.internal.format.TierFile;
import io.onefold.tiering.internal.job.Selection;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "ls",
        header = "List the files that can be restored from the tier, with all their versions.",
        description = "",
        footer = {"%nExample:", "  onefold tier ls --cloud s3://vault/onefold --site paris backups/2027"})
final class TierLsCommand implements Subcommand {
    private static final int PAGE_FILES = 1000;

    @Parameters(arity = "0..1", paramLabel = "BUCKET[/PREFIX]", description = "Only the keys that start so.")
    private Location location = Location.NONE;

    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private SiteOption site = new SiteOption();

    @Mixin
    private KeyOption key = new KeyOption();

    @Mixin
    private JsonOption json = new JsonOption();

    /** {@code moved} is true if its store reads it from the tier, and false for a copy that was pushed. */
    record Row(
            String site,
            String bucket,
            String key,
            String versionId,
            boolean deleteMarker,
            long sizeBytes,
            String etag,
            Instant lastModified,
            Map<String, String> metadata,
            boolean moved,
            @Nullable LocalDate expires) {
        static Row of(TierFile file) throws IOException {
            ObjectInfo info = file.info();
            return new Row(
                    file.name().site(),
                    file.name().bucket(),
                    info.key(),
                    info.versionId(),
                    info.isDeleteMarker(),
                    info.sizeBytes(),
                    info.etag(),
                    info.lastModified(),
                    info.metadata().user(),
                    !file.name().reference().isEmpty(),
                    file.need().lastDay() == Need.UNKNOWN
                            ? null
                            : LocalDate.ofEpochDay(file.need().lastDay()));
        }

        String text() {
            return "%s  %10s  %-16s  %-6s  %s  %s"
                    .formatted(
                            Text.timeFormat().format(lastModified),
                            deleteMarker ? "deleted" : Text.size(sizeBytes),
                            versionId,
                            moved ? "moved" : "pushed",
                            Text.printable(site),
                            Text.printable(bucket + "/" + key));
        }
    }

    @Override
    public int run(Terminal terminal) throws IOException {
        Selection which = new Selection(site.isGiven() ? site.require() : "", location.bucket(), location.key(), true);
        return cloud.with(terminal, key, (tier, secret) -> {
            ListingOutput.<Row>print(
                    terminal,
                    json,
                    "files",
                    pages -> {
                        List<Row> page = new ArrayList<>();
                        which.forEach(tier, file -> {
                            if (page.add(Row.of(file)) && page.size() == PAGE_FILES) {
                                pages.accept(page);
                                page.clear();
                            }
                        });
                        pages.accept(page);
                    },
                    Row::text);
            return Cli.SUCCESS;
        });
    }
}
