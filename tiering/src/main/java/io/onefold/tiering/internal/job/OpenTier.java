package io.onefold.tiering.internal.job;

import io.onefold.core.Chunking;
import io.onefold.core.Maintenance;
import io.onefold.core.OnefoldBuilder;
import io.onefold.core.Secret;
import io.onefold.core.internal.StoreIdentity;
import io.onefold.core.internal.compress.Codec;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.crypto.Keyring;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.format.ManifestFile;
import io.onefold.tiering.internal.format.Tariffs;
import io.onefold.tiering.internal.format.Terms;
import io.onefold.tiering.internal.format.Vault;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A tier whose keys are at hand. It is safe for many threads, and holds nothing open but its opening's cloud. */
public final class OpenTier {
    /** One for the process, since it keeps a few native contexts and no more. */
    public static final Codec CODEC = new Codec();

    private final Opening opening;
    private final Chunking chunking;
    private final Vault vault;
    private final ManifestFile manifest;
    private final FileFinder files;

    OpenTier(Opening opening, Terms terms, Keyring keys) {
        this.opening = opening;
        chunking = terms.chunking();
        vault = new Vault(opening.cloud(), terms.tier(), keys, CODEC);
        manifest = new ManifestFile(vault);
        files = new FileFinder(vault, manifest);
    }

    public Vault vault() {
        return vault;
    }

    public Cloud cloud() {
        return vault.cloud();
    }

    public ManifestFile manifest() {
        return manifest;
    }

    public FileFinder files() {
        return files;
    }

    public Flow.Engine engine() {
        return opening.engine();
    }

    public Timing timing() {
        return opening.timing();
    }

    /** {@code total} is 0 if it is not known. */
    public void advance(String stage, long done, long total, String unit) {
        opening.watcher().accept(new Maintenance.Progress(stage, done, total, unit));
    }

    public void tell(String notice) {
        opening.notices().accept(notice);
    }

    /** Records a site's key as its store wraps it now, and the prices that it asks for. */
    public void admit(StoreIdentity site, TariffChoice choice) throws IOException {
        manifest.update(now -> {
            Terms terms = now.terms().with(site);
            Tariffs tariffs = choice.over(now.tariffs());
            return terms.isSameAs(now.terms()) && tariffs.equals(now.tariffs()) ? now : now.with(terms, tariffs);
        });
    }

    /** Sets a builder so that the store that it makes shares blocks with this tier. */
    public OnefoldBuilder likeThis(OnefoldBuilder builder, @Nullable Secret secret) {
        builder.chunking(chunking);
        return secret == null ? builder : builder.encryption(Credential.sharing(secret, vault.keys()));
    }
}
