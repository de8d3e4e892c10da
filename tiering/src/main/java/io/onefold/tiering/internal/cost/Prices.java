package io.onefold.tiering.internal.cost;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;

/** A provider's prices for its hot and its cold class. A GB is 2³⁰ bytes, as on the bills. */
public record Prices(String name, String date, String source, double egressPerGb, Tariff hot, Tariff cold)
        implements Serializable {
    public static final List<String> SHIPPED = List.of("aws", "google", "azure");

    public static final double DAYS_PER_YEAR = 365.25;
    public static final double DAYS_PER_MONTH = DAYS_PER_YEAR / 12;

    private static final ObjectMapper WRITER = new ObjectMapper();

    public static final double GB = 1 << 30;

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
        try (InputStream in = open(nameOrFile)) {
            return PriceFile.read(in, nameOrFile);
        }
    }

    private static InputStream open(String nameOrFile) throws IOException {
        String name = nameOrFile.toLowerCase(Locale.ROOT);
        if (SHIPPED.contains(name)) {
            return requireNonNull(Prices.class.getResourceAsStream(name + ".json"));
        }
        File file = new File(nameOrFile);
        if (!file.exists() || file.isDirectory()) {
            throw new IOException("there is no price file '" + nameOrFile + "'; give a JSON file, or one of "
                    + String.join(", ", SHIPPED));
        }
        return Files.newInputStream(file.toPath());
    }

    public static Prices parse(String json) throws IOException {
        return PriceFile.read(new ByteArrayInputStream(json.getBytes(UTF_8)), "the prices");
    }

    public String toJson() throws IOException {
        return WRITER.writeValueAsString(this);
    }

    public Tariff of(boolean isCold) {
        return isCold ? cold : hot;
    }
}
