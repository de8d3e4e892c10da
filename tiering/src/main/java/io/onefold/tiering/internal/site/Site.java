package io.onefold.tiering.internal.site;

import io.onefold.core.Onefold;
import io.onefold.core.internal.Engine;
import io.onefold.objects.ObjectStore;
import io.onefold.objects.internal.TableObjectStore;
import io.onefold.objects.internal.entry.Errand;
import io.onefold.objects.internal.entry.ObjectEntry;
import io.onefold.tiering.internal.format.FileName;
import io.onefold.tiering.internal.job.OpenTier;
import io.onefold.tiering.internal.job.Opening;
import io.onefold.tiering.internal.job.TariffChoice;
import java.io.IOException;
import java.util.regex.Pattern;

/** A store, and the name under which its files are in a tier. */
public record Site(String name, Engine engine, TableObjectStore objects) {
    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}");

    public static Site of(String name, Onefold store, ObjectStore objects) {
        return new Site(checkName(name), (Engine) store, (TableObjectStore) objects);
    }

    public static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(
                    "a site's name has 1 to 64 letters, digits, dots, hyphens and underscores,"
                            + " and starts with a letter or digit");
        }
        return name;
    }

    /** As {@link Opening#join}, with this store's keys. */
    public OpenTier join(Opening opening, TariffChoice tariffs) throws IOException {
        return opening.join(engine.identity(), tariffs);
    }

    public FileName nameOf(String bucket, ObjectEntry.Summary version, String reference) {
        return new FileName(
                name, bucket, version.key(), version.lastModified().toEpochMilli(), version.sequence(), reference);
    }

    public FileName nameOf(Errand version) {
        return new FileName(
                name, version.bucket(), version.key(), version.timeMillis(), version.sequence(), version.reference());
    }
}
