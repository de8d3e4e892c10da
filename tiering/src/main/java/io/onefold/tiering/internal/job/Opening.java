package io.onefold.tiering.internal.job;

import io.onefold.core.Maintenance;
import io.onefold.core.NoSuchStoreException;
import io.onefold.core.OnefoldException;
import io.onefold.core.Secret;
import io.onefold.core.WrongKeyException;
import io.onefold.core.internal.StoreIdentity;
import io.onefold.core.internal.crypto.Credential;
import io.onefold.core.internal.format.Id;
import io.onefold.tiering.internal.cloud.Cloud;
import io.onefold.tiering.internal.flow.Flow;
import io.onefold.tiering.internal.flow.LocalEngine;
import io.onefold.tiering.internal.format.Manifest;
import io.onefold.tiering.internal.format.ManifestFile;
import io.onefold.tiering.internal.format.Terms;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that it takes to open a tier but its keys.
 *
 * @param notices hears what a job is doing or waiting for, in a phrase
 * @param watcher hears how far it is, in the stages that count something
 */
public record Opening(
        Cloud cloud,
        Flow.Engine engine,
        Timing timing,
        Consumer<String> notices,
        Consumer<Maintenance.Progress> watcher) {
    public Opening(Cloud cloud, Flow.Engine engine, Timing timing, Consumer<String> notices) {
        this(cloud, engine, timing, notices, progress -> {});
    }

    public static Opening of(Cloud cloud) {
        return new Opening(cloud, LocalEngine.fitting(), Timing.USUAL, notice -> {});
    }

    public Opening telling(Consumer<String> listener) {
        return new Opening(cloud, engine, timing, listener, watcher);
    }

    public Opening watched(Consumer<Maintenance.Progress> listener) {
        return new Opening(cloud, engine, timing, notices, listener);
    }

    public Opening on(Flow.Engine other) {
        return new Opening(cloud, other, timing, notices, watcher);
    }

    /** Opens a tier with nothing but the bucket and, if it is encrypted, the secret of any of its sites. */
    public OpenTier unlock(@Nullable Secret secret) throws IOException {
        Terms terms = ManifestFile.terms(cloud)
                .orElseThrow(() -> new NoSuchStoreException("there is no tier at " + cloud.describe("")));
        return new OpenTier(
                this,
                terms,
                terms.unlock(secret == null ? null : Credential.of(secret), "the tier at " + cloud.describe("")));
    }

    /** Opens a tier with a store's own keys, and changes nothing. */
    public OpenTier unlockWith(StoreIdentity site) throws IOException {
        return fitting(
                ManifestFile.terms(cloud)
                        .orElseThrow(() -> new NoSuchStoreException("there is no tier at " + cloud.describe(""))),
                site);
    }

    /** Opens a tier for a store to write to, and makes it if there is none. From then on that store's secret opens it. */
    public OpenTier join(StoreIdentity site, TariffChoice choice) throws IOException {
        if (ManifestFile.terms(cloud).isEmpty()) {
            Terms terms = new Terms(Id.random(new SecureRandom()), site.chunking(), Map.of()).with(site);
            new OpenTier(this, terms, site.keys()).manifest().create(Manifest.empty(terms, choice.ofANewTier()));
        }
        OpenTier tier = unlockWith(site);
        tier.admit(site, choice);
        return tier;
    }

    private OpenTier fitting(Terms terms, StoreIdentity site) throws IOException {
        String tier = "the tier at " + cloud.describe("");
        String remedy =
                ", so they cannot share blocks: use another prefix, or a store that 'onefold tier init' made from that tier";
        if (terms.keys().isEmpty() == site.keys().encrypts()) {
            throw new WrongKeyException(
                    (site.keys().encrypts()
                                    ? "this store is encrypted and " + tier + " is not"
                                    : tier + " is encrypted and this store is not")
                            + remedy,
                    false);
        }
        if (!terms.chunking().equals(site.chunking())) {
            throw new OnefoldException(
                    "this store has " + site.chunking() + " and " + tier + " has " + terms.chunking() + remedy);
        }
        return new OpenTier(this, terms, site.keys());
    }
}
