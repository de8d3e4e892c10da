package io.onefold.tiering.internal.job;

import static java.util.Objects.requireNonNullElse;

import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.format.Tariffs;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The prices and classes that a user has asked for. What is null stays as the tier has it.
 *
 * @param isAmazon whether the endpoint is known to have the cold class of the default prices
 */
public record TariffChoice(
        @Nullable Prices prices, @Nullable Classes classes, boolean isAmazon) {
    public static final TariffChoice NONE = new TariffChoice(null, null, false);

    /** Amazon's and Azure's classes whose objects must be thawed for hours before each read. */
    private static final Set<String> OFFLINE_CLASSES = Set.of("GLACIER", "DEEP_ARCHIVE", "Archive");

    /** Refuses prices by which data would move to where it cannot be read. */
    public TariffChoice {
        for (Prices.Tariff tariff : prices == null ? List.<Prices.Tariff>of() : List.of(prices.hot(), prices.cold())) {
            if (OFFLINE_CLASSES.contains(tariff.storageClass())) {
                throw new IllegalArgumentException("a tier cannot use the class " + tariff.storageClass()
                        + ", whose objects cannot be read at once: name one such as GLACIER_IR in the prices");
            }
        }
    }

    Tariffs ofANewTier() throws IOException {
        return over(new Tariffs(
                Prices.load("aws"), isAmazon || prices != null ? Classes.MIXED : Classes.HOT, Experience.NONE));
    }

    Tariffs over(Tariffs old) {
        return new Tariffs(
                requireNonNullElse(prices, old.prices()), requireNonNullElse(classes, old.classes()), old.experience());
    }
}
