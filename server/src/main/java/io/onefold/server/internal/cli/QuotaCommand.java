package io.onefold.server.internal.cli;

import io.onefold.server.internal.storage.BucketSummary;
import io.onefold.server.internal.storage.Storage;
import io.onefold.server.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "quota",
        header = "Show or set how much a bucket may hold.",
        description =
                "%nIt counts the bytes given, before deduplication: all versions, and the parts of unfinished uploads.%n",
        footer = {
            "%nExamples:",
            "  onefold quota backups",
            "  onefold quota backups 4TB",
            "  onefold quota backups none"
        })
final class QuotaCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "BUCKET", description = "The bucket.")
    private Location location = Location.NONE;

    /** Two words, for a size whose unit stands apart without quotes. */
    @Parameters(
            index = "1..2",
            arity = "0..2",
            paramLabel = "[SIZE|none]",
            hideParamSyntax = true,
            description = "The new quota, such as 4TB or 512 MiB.")
    private List<String> size = new ArrayList<>();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    record Report(String bucket, @Nullable Long quotaBytes, long usedBytes) {}

    @Override
    public int run(Terminal terminal) throws IOException {
        if (!location.key().isEmpty()) {
            throw new UsageException("a quota is for a whole bucket, such as " + location.bucket());
        }
        OptionalLong wanted = size.isEmpty() ? OptionalLong.empty() : parse(String.join(" ", size));
        Long quotaBytes;
        BucketSummary bucket;
        try (Storage storage = data.open(terminal)) {
            String name = location.bucket();
            quotaBytes = (size.isEmpty() ? storage.settings(name) : storage.setQuota(name, wanted)).quotaBytes();
            bucket = storage.bucket(name);
        }
        long usedBytes = bucket.givenBytes() + bucket.uploadBytes();
        json.print(
                terminal,
                new Report(bucket.name(), quotaBytes, usedBytes),
                bucket.name() + " holds " + Text.size(usedBytes)
                        + (quotaBytes == null ? " and has no quota" : " of its quota of " + Text.size(quotaBytes)));
        if (quotaBytes != null && usedBytes > quotaBytes) {
            terminal.say("the bucket is over its quota: it keeps what it holds, and refuses more");
        }
        return Cli.SUCCESS;
    }

    private static OptionalLong parse(String text) {
        if (text.strip().equalsIgnoreCase("none")) {
            return OptionalLong.empty();
        }
        long bytes = Sizes.parse(text);
        // Some would mean "nothing" by zero, and others "no limit".
        if (bytes == 0) {
            throw new UsageException("a quota is at least 1 byte; write none for no limit");
        }
        return OptionalLong.of(bytes);
    }
}
