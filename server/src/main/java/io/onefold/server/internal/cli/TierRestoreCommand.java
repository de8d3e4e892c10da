package io.onefold.server.internal.cli;

import io.onefold.core.Onefold;
import io.onefold.core.OnefoldException;
import io.onefold.core.Secret;
import io.onefold.objects.ObjectStore;
import io.onefold.server.internal.storage.Download;
import io.onefold.server.internal.storage.ObjectSource;
import io.onefold.server.internal.storage.TierSource;
import io.onefold.server.internal.text.Text;
import io.onefold.tiering.internal.cloud.Sink;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Selection;
import io.onefold.tiering.internal.read.StoreRestore;
import io.onefold.tiering.internal.read.TierCheck;
import io.onefold.tiering.internal.read.TierReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        header = "Restore an object, a folder or a whole site from the tier.",
        description =
                "%nIt needs only the bucket, and the key if there is one. With --data and no FILE, the objects go into that store, with their versions and metadata; it is made if it is missing.%n",
        footer = {
            "%nExamples:",
            "  onefold tier restore --cloud s3://vault/onefold --site paris backups/monday.sql monday.sql",
            "  onefold tier restore --cloud s3://vault/onefold --site paris backups/photos/ photos",
            "  onefold tier restore --cloud s3://vault/onefold --site paris --data /srv/onefold"
        })
final class TierRestoreCommand implements Subcommand {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "BUCKET/KEY",
            description = "The object; or BUCKET/PREFIX/ for a folder.")
    private Location source = Location.NONE;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE|DIR|-",
            description = "Where to write; - is standard output.")
    private @Nullable String target;

    @Mixin
    private CloudOption cloud = new CloudOption();

    @Mixin
    private SiteOption site = new SiteOption();

    @Mixin
    private VersionOption version = new VersionOption();

    @Mixin
    private DataOption data = new DataOption();

    @Mixin
    private JsonOption json = new JsonOption();

    @Override
    public int run(Terminal terminal) throws IOException {
        Selection which = Selection.of(site.require(), source.bucket(), source.key());
        if ((target != null) == data.isGiven()) {
            throw new UsageException("give either BUCKET/KEY and a FILE or DIR to restore to, or a store with --data");
        }
        if (target != null) {
            return new Retrieval(terminal, json, source, version.of(source), target).run(new FromTier(terminal, which));
        }
        if (!version.of(source).isEmpty()) {
            throw new UsageException("a store gets all versions, so leave out --version-id");
        }
        StoreRestore.Report report =
                cloud.with(terminal, data.key, (tier, secret) -> intoStore(terminal, tier, secret, which));
        report.failures().forEach(failure -> terminal.say("not restored: " + failure));
        json.print(
                terminal,
                report,
                "restored " + Text.count(report.objects(), "version") + ", " + Text.size(report.bytes())
                        + ProgressText.leftOut(report.skipped(), report.failed()));
        return report.failed() > 0 ? Cli.FAILURE : Cli.SUCCESS;
    }

    private StoreRestore.Report intoStore(Terminal terminal, OpenTier tier, @Nullable Secret secret, Selection which)
            throws IOException {
        requireAny(tier, which);
        try (Onefold store = tier.likeThis(data.builder(data.foldersToCreate()), secret)
                        .open();
                ObjectStore objects = ObjectStore.open(store)) {
            StoreRestore restore = StoreRestore.into(tier, store, objects);
            StoreRestore.Report report = restore.run(which);
            nameAffected(terminal, tier, restore.reader());
            return report;
        }
    }

    private static void requireAny(OpenTier tier, Selection which) throws IOException {
        if (which.isEmptyIn(tier)) {
            throw new OnefoldException("site " + which.site() + " has "
                    + (which.bucket().isEmpty() ? "nothing" : "no " + which.bucket() + "/" + which.key())
                    + " in the tier; 'onefold tier ls' shows what is there");
        }
    }

    private static void nameAffected(Terminal terminal, OpenTier tier, TierReader reader) throws IOException {
        if (!reader.damage().isEmpty()) {
            TierVerifyCommand.lines(new TierCheck(tier).name(reader.damage())).forEach(terminal::say);
        }
    }

    private final class FromTier implements Retrieval.Origin {
        private final Terminal terminal;
        private final Selection which;

        FromTier(Terminal terminal, Selection which) {
            this.terminal = terminal;
            this.which = which;
        }

        @Override
        public void use(Sink<ObjectSource> work) throws IOException {
            cloud.with(terminal, data.key, (tier, secret) -> {
                requireAny(tier, which);
                TierReader reader = new TierReader(tier, null);
                try (Closeable naming = () -> nameAffected(terminal, tier, reader)) {
                    work.accept(new TierSource(tier, reader, which.site()));
                }
                return true;
            });
        }

        @Override
        public List<Path> storeFolders() {
            return List.of();
        }

        @Override
        public void requireOutside(Path path) {
            // No store is open.
        }

        @Override
        public Download open(ObjectSource objects) throws IOException {
            return objects.get(source.bucket(), source.key(), version.of(source));
        }
    }
}
