package io.onefold.server.internal.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.toml.TomlMapper;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys and values of a configuration file, which is TOML. No message quotes a value, since that may be a secret. */
final class ConfigFile {
    private static final int MAX_BYTES = 1 << 20;

    private ConfigFile() {}

    static Map<String, List<String>> read(Path file, Collection<String> knownKeys) throws IOException {
        Map<String, List<String>> settings = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : parse(file).properties()) {
            String key = entry.getKey();
            if (entry.getValue().isObject()) {
                throw new UsageException(
                        file + " has a section '" + key + "'; write every key at the top, with no section or dot");
            }
            if (!knownKeys.contains(key)) {
                throw new UsageException(file + " has the unknown key '" + key + "'; the nearest is '"
                        + Spelling.nearest(key, knownKeys) + "'");
            }
            List<String> values = new ArrayList<>();
            for (JsonNode value : entry.getValue().isArray() ? entry.getValue() : List.of(entry.getValue())) {
                if (value.isContainerNode() || value.asText().chars().anyMatch(Character::isISOControl)) {
                    throw new UsageException(key + " in " + file
                            + " must be plain text; write a path with backslashes in 'single quotes'");
                }
                values.add(value.asText());
            }
            settings.put(key, values);
        }
        return settings;
    }

    private static JsonNode parse(Path file) throws IOException {
        if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
            throw new UsageException("the configuration must be a file of at most 1 MiB, which '" + file + "' is not");
        }
        try {
            return new TomlMapper().readTree(Files.readString(file).replaceFirst("^\uFEFF", ""));
        } catch (CharacterCodingException e) {
            throw new UsageException(file + " is not UTF-8 text; save it as UTF-8");
        } catch (JsonProcessingException e) {
            throw new UsageException(file
                    + (e.getLocation() == null
                            ? ""
                            : ", near line " + e.getLocation().getLineNr()) + ": " + e.getOriginalMessage()
                    + "; write each key once, as key = 'value' or key = ['one', 'two'], with plain quotes");
        }
    }
}
