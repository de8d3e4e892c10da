package io.onefold.server.internal.cluster.sim;

import java.io.IOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Named blobs or objects, with each request checked against its name's {@link History}. All run in a node's process. */
abstract sealed class Names permits Blobs, BucketObjects {
    static final List<String> ALL = List.of("a", "c", "e", "g");

    private final Map<String, History> histories = new TreeMap<>();

    static String digest(byte[] bytes) {
        try {
            return bytes == null
                    ? ""
                    : HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(bytes));
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    final History history(String name) {
        return histories.computeIfAbsent(name, unused -> new History(getClass().getSimpleName() + " " + name));
    }

    final boolean put(Node.Server server, String name, byte[] bytes) throws IOException {
        History.Call call = history(name).write("put", value -> true, digest(bytes));
        store(server, name, bytes);
        call.end();
        return true;
    }

    final boolean delete(Node.Server server, String name) throws IOException {
        History.Call call = history(name).write("delete", value -> !value.isEmpty(), "");
        if (remove(server, name)) {
            call.end();
        } else {
            call.saw("");
        }
        return true;
    }

    /** Null if nothing has the name. {@code meanwhile} runs once it is open. */
    final byte[] get(Node.Server server, String name, Runnable meanwhile) throws IOException {
        History.Call call = history(name).read("get");
        byte[] bytes = load(server, name, meanwhile);
        call.saw(digest(bytes));
        return bytes;
    }

    abstract boolean list(Node.Server server) throws IOException;

    /** Gives the data of one name to another without reading it. {@code meanwhile} runs in between. */
    abstract boolean copy(Node.Server server, String from, String to, Timeline.Work meanwhile) throws IOException;

    /** Lets go of all that has been deleted. */
    abstract boolean letGo(Node.Server server) throws IOException;

    abstract void store(Node.Server server, String name, byte[] bytes) throws IOException;

    abstract boolean remove(Node.Server server, String name) throws IOException;

    abstract byte[] load(Node.Server server, String name, Runnable meanwhile) throws IOException;
}
