package io.onefold.tiering.internal.job;

import static java.util.Objects.requireNonNullElse;

import io.onefold.tiering.internal.cost.Classes;
import io.onefold.tiering.internal.cost.Experience;
import io.onefold.tiering.internal.cost.Prices;
import io.onefold.tiering.internal.format.Tariffs;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * The prices and classes that a user has asked for. What is null stays as the tier has it.
 *
 * @param isAmazon whether the endpoint is known to have the cold class of the default prices
 */
public record TariffChoice(
        @Nullable Prices prices, @Nullable Classes classes, boolean isAmazon) {
    public static final TariffChoice NONE = new TariffChoice(null, null, false);

    Tariffs ofANewTier() throws IOException {
        return over(new Tariffs(
                Prices.load("aws"), isAmazon || prices != null ? Classes.MIXED : Classes.HOT, Experience.NONE));
    }

    Tariffs over(Tariffs old) {
        return new Tariffs(
                requireNonNullElse(prices, old.prices()), requireNonNullElse(classes, old.classes()), old.experience());
    }
}
