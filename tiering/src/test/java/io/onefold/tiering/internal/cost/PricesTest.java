package io.onefold.tiering.internal.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PricesTest {
    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({"aws, GLACIER_IR, 0.023", "Google, COLDLINE, 0.02", "azure, Cold, 0.0208"})
    void shippedPricesLoadAndSurviveBeingStored(String name, String coldClass, double hotStorage) throws IOException {
        Prices prices = Prices.load(name);

        assertThat(prices.cold().storageClass()).isEqualTo(coldClass);
        assertThat(prices.hot().storagePerGbMonth()).isEqualTo(hotStorage);
        assertThat(Prices.parse(prices.toJson())).isEqualTo(prices);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE"})
    void readsAFileFromAWindowsEditor(Charset charset) throws IOException {
        String text = "\uFEFF" + Prices.load("aws").toJson().replace(",\"", ",\r\n\"") + "\r\n";
        Path file = Files.writeString(temp.resolve("prices.json"), text, charset);

        assertThat(Prices.load(file.toString())).isEqualTo(Prices.load("aws"));
    }

    @Test
    void aMissingFileNamesTheShippedOnes() {
        for (String name : new String[] {"amazon", temp.toString()}) {
            assertThatIOException()
                    .isThrownBy(() -> Prices.load(name))
                    .withMessage("there is no price file '%s'; give a JSON file, or one of aws, google, azure", name);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            egressPerGb       | egress                 | there is no key 'egress'; the keys are name, date
            "minimumDays":90, | ``                     | 'cold.minimumDays' is missing
            0.023             | -0.023                 | 'hot.storagePerGbMonth' must be zero or more, not -0.023
            0.023             | "$0.023"               | 'hot.storagePerGbMonth' must be a number without quotes
            0.023             | null                   | 'hot.storagePerGbMonth' must be a number
            0.023             | 1e999                  | 'hot.storagePerGbMonth' must be a number
            0.023             | 0,023                  | not valid JSON
            :90               | :90.5                  | 'cold.minimumDays' must be a whole number
            :90               | :-1                    | 'cold.minimumDays' must be a whole number
            :90               | :90,"minimumDays":30   | Duplicate field 'minimumDays'
            "GLACIER_IR"      | " "                    | 'cold.storageClass' must be some text
            2026-06-05        | 05/06/2026             | 'date' must be a date such as
            """)
    void aMistakeIsNamed(String right, String wrong, String message) throws IOException {
        refuses(Prices.load("aws").toJson().replace(right, wrong), message);
    }

    @Test
    void refusesWhatIsNoJsonObject() throws IOException {
        refuses("", "is empty");
        refuses("[]", "must hold one JSON object");
        refuses("\nhot: 0.023", "line 2, column 1: not valid JSON");
        refuses(Prices.load("aws").toJson() + "{}", "not valid JSON");
    }

    private void refuses(String text, String message) throws IOException {
        String file = Files.writeString(temp.resolve("prices.json"), text).toString();

        assertThatIOException()
                .isThrownBy(() -> Prices.load(file))
                .withMessageStartingWith(file)
                .withMessageContaining(message);
    }
}
