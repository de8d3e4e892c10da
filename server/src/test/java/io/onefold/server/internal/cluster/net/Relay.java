package io.onefold.server.internal.cluster.net;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes TCP on, remembers what it saw, and can leave its present connections half open as a partition does. */
final class Relay implements Closeable {
    final AtomicInteger accepted = new AtomicInteger();
    final CountDownLatch oneEnded = new CountDownLatch(1);
    final ByteArrayOutputStream seen = new ByteArrayOutputStream();

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile int mutedUpTo;

    Relay(PeerAddress target) throws IOException {
        Thread.ofPlatform().daemon().start(() -> {
            try {
                while (true) {
                    Socket in = listener.accept();
                    Socket out = new Socket(target.resolve().getAddress(), target.port());
                    sockets.addAll(List.of(in, out));
                    int number = accepted.incrementAndGet();
                    Thread.ofPlatform().daemon().start(() -> copy(in, out, number));
                    Thread.ofPlatform().daemon().start(() -> copy(out, in, number));
                }
            } catch (IOException e) {
                // Closed.
            }
        });
    }

    void mute() {
        mutedUpTo = accepted.get();
    }

    private void copy(Socket from, Socket to, int number) {
        byte[] buffer = new byte[8192];
        try {
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                if (number > mutedUpTo) {
                    seen.write(buffer, 0, count);
                    to.getOutputStream().write(buffer, 0, count);
                }
            }
        } catch (IOException e) {
            // Ended all the same.
        }
        oneEnded.countDown();
    }

    @Override
    public String toString() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
