package io.onefold.s3;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A socket to the server under test, for requests that no SDK would send. Text has one character for each byte. */
public final class RawConnection implements AutoCloseable {
    private static final int GIVE_UP_MILLIS = 60_000;

    /** A response, with header names in lower case. */
    public record Reply(int status, Map<String, String> headers, String body) {

        /** The status and S3's error code, such as "404 NoSuchKey". */
        public String outcome() {
            Matcher code = Pattern.compile("<Code>(.*?)</Code>").matcher(body);
            return code.find() ? status + " " + code.group(1) : Integer.toString(status);
        }
    }

    private final Socket socket;
    private final InputStream in;

    public RawConnection(InetSocketAddress address) throws IOException {
        this(new Socket(address.getAddress(), address.getPort()));
    }

    RawConnection(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(GIVE_UP_MILLIS);
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
    }

    public RawConnection send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(ISO_8859_1));
        return this;
    }

    public RawConnection stopSending() throws IOException {
        socket.shutdownOutput();
        return this;
    }

    /** Reads a response's head only. */
    public Reply readHead() throws IOException {
        int status = Integer.parseInt(readLine().substring("HTTP/1.1 ".length(), "HTTP/1.1 200".length()));
        Map<String, String> headers = new HashMap<>();
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            int colon = line.indexOf(':');
            headers.put(
                    line.substring(0, colon).toLowerCase(Locale.ROOT),
                    line.substring(colon + 1).trim());
        }
        return new Reply(status, headers, "");
    }

    public Reply read() throws IOException {
        Reply head = readHead();
        int length = Integer.parseInt(head.headers().getOrDefault("content-length", "0"));
        return new Reply(head.status(), head.headers(), new String(in.readNBytes(length), ISO_8859_1));
    }

    /** Reads until the server closes, and returns how many bytes came. */
    public long readToEnd() throws IOException {
        return in.transferTo(OutputStream.nullOutputStream());
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException();
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
