package example;

import io.onefold.core.Onefold;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;

/** Stores the same bytes twice, and reads them back. */
public final class Backup {
    private Backup() {}

    public static void main(String[] args) throws IOException {
        byte[] bytes = new byte[4 << 20];
        new Random(1).nextBytes(bytes);
        try (Onefold store = Onefold.builder(Path.of(args[0])).open()) {
            store.put("monday", new ByteArrayInputStream(bytes));
            store.put("tuesday", new ByteArrayInputStream(bytes));
            try (InputStream in = store.get("tuesday")) {
                boolean isWhole = Arrays.equals(in.readAllBytes(), bytes);
                System.out.println(isWhole && store.stats().storedBytes() < 1.1 * bytes.length ? "stored once" : "wrong");
            }
        }
    }
}
