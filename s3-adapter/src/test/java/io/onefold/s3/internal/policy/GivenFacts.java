package io.onefold.s3.internal.policy;

import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Facts from text: {@code h.NAME=} a header, {@code q.} the query, {@code has.} and {@code set.} tags, and others. */
record GivenFacts(Map<String, String> given) implements Facts {

    static GivenFacts of(@Nullable String text) {
        Map<String, String> given = new HashMap<>();
        for (String pair : text == null ? new String[0] : text.split(" ", -1)) {
            String[] parts = pair.split("=", 2);
            given.put(parts[0], parts[1]);
        }
        return new GivenFacts(given);
    }

    @Override
    public @Nullable String header(String lowerCaseName) {
        return given.get("h." + lowerCaseName);
    }

    @Override
    public @Nullable String query(String name) {
        return given.get("q." + name);
    }

    @Override
    public InetAddress sourceAddress() {
        return NetUtil.createInetAddressFromIpAddressString(given.getOrDefault("ip", "192.0.2.7"));
    }

    @Override
    public boolean isSecure() {
        return given.containsKey("tls");
    }

    @Override
    public @Nullable String tlsProtocol() {
        return given.get("tls");
    }

    @Override
    public Instant now() {
        return Instant.parse("2030-01-31T12:00:00.250Z");
    }

    @Override
    public @Nullable String signatureVersion() {
        return given.get("signature");
    }

    @Override
    public @Nullable String authType() {
        return given.get("auth");
    }

    @Override
    public @Nullable Instant signedAt() {
        return time("signed").orElse(null);
    }

    @Override
    public Map<String, String> existingTags() {
        return under("has.");
    }

    @Override
    public Map<String, String> requestTags() {
        return under("set.");
    }

    @Override
    public @Nullable String versionId() {
        return given.get("version");
    }

    @Override
    public Optional<Instant> requestedRetainUntil() {
        return time("until");
    }

    @Override
    public @Nullable String requestedLockMode() {
        return given.get("mode");
    }

    @Override
    public @Nullable String requestedLegalHold() {
        return given.get("hold");
    }

    private Optional<Instant> time(String name) {
        return Optional.ofNullable(given.get(name)).map(Instant::parse);
    }

    private Map<String, String> under(String prefix) {
        return given.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(prefix.length()), Map.Entry::getValue));
    }
}
