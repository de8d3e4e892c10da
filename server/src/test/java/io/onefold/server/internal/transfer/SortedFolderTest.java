package io.onefold.server.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SortedFolderTest {

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 10, 20, 21})
    void givesEveryEntryOnceInOrderWhateverThePassSize(int entriesPerPass, @TempDir Path folder) throws IOException {
        List<String> names = IntStream.range(0, 20).mapToObj(Integer::toString).toList();
        for (String name : names) {
            Files.createFile(folder.resolve(name));
        }

        SortedFolder entries = new SortedFolder(folder, entriesPerPass);
        List<String> given = new ArrayList<>();
        for (Path name = entries.next(); name != null; name = entries.next()) {
            given.add(name.toString());
        }

        assertThat(given).isEqualTo(names.stream().sorted().toList());
    }
}
