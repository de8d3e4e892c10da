package io.onefold.tiering.internal.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;

/** A provider's prices for its hot and its cold class. A GB is 2³⁰ bytes, as on the bills. */
public record Prices(String name, String date, String source, double egressPerGb, Tariff hot, Tariff cold)
        implements Serializable {
    static final double GB = 1 << 30;
    static final double DAYS_PER_MONTH = 365.25 / 12;

    /** One class's prices. */
    public record Tariff(
            String storageClass,
            double storagePerGbMonth,
            double putsPer1000,
            double getsPer1000,
            double retrievalPerGb,
            int minimumDays,
            long minimumBytes)
            implements Serializable {
        public double storing(double bytes, double days) {
            return bytes / GB * storagePerGbMonth * days / DAYS_PER_MONTH;
        }

        public double writing(double requests) {
            return requests * putsPer1000 / 1000;
        }

        public double reading(double bytes, double requests) {
            return bytes / GB * retrievalPerGb + requests * getsPer1000 / 1000;
        }
    }

    /** The shipped prices of that name, or those in that file. */
    public static Prices load(String nameOrFile) throws IOException {
        try (InputStream shipped = Prices.class.getResourceAsStream(nameOrFile + ".json")) {
            return parse(
                    shipped != null
                            ? new String(shipped.readAllBytes(), UTF_8)
                            : Files.readString(Path.of(nameOrFile)));
        }
    }

    public static Prices parse(String json) throws IOException {
        return new ObjectMapper().readValue(json, Prices.class);
    }

    public String toJson() throws IOException {
        return new ObjectMapper().writeValueAsString(this);
    }

    public Tariff of(boolean isCold) {
        return isCold ? cold : hot;
    }
}
