package io.onefold.gpu.internal.driver;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import jcuda.JCudaVersion;
import jcuda.LibUtils;
import org.jspecify.annotations.Nullable;

/** Loads the real driver, or says why it cannot. */
public final class DriverLoader {
    /** NVIDIA's control device, its kernel module before that device is made, and WSL's way to the GPU. */
    private static final List<String> DRIVER_FILES = List.of("/dev/nvidiactl", "/proc/driver/nvidia", "/dev/dxg");

    private static boolean linked;
    private static @Nullable String linkFailure;

    private DriverLoader() {}

    public static Driver load() throws IOException {
        if (!"Linux".equals(System.getProperty("os.name")) || !"amd64".equals(System.getProperty("os.arch"))) {
            throw new IOException("the GPU backend runs only on Linux on x86-64");
        }
        if (!showsSignsOfDriver()) {
            throw new IOException("this machine has no NVIDIA driver");
        }
        linkOnce();
        return CudaDriver.start();
    }

    /** Most machines have no GPU. A look at a few files spares each start on them the loading of JCuda. */
    private static boolean showsSignsOfDriver() {
        List<String> signs = new ArrayList<>(DRIVER_FILES);
        for (String folder :
                requireNonNullElse(System.getenv("LD_LIBRARY_PATH"), "").split(":", -1)) {
            signs.add(folder.concat("/libcuda.so.1"));
        }
        for (String sign : signs) {
            if (new File(sign).exists()) {
                return true;
            }
        }
        return false;
    }

    /** A class that failed to initialise gives its reason only once, so that is kept. */
    private static synchronized void linkOnce() throws IOException {
        if (!linked && linkFailure == null) {
            Path library = unpack();
            try {
                Class.forName("jcuda.driver.JCudaDriver");
                linked = true;
            } catch (ClassNotFoundException | LinkageError e) {
                linkFailure = explain(String.valueOf(e.getMessage()));
            } finally {
                Files.deleteIfExists(library);
            }
        }
        if (linkFailure != null) {
            throw new IOException(linkFailure);
        }
    }

    /**
     * JCuda loads whatever file has its library's name in the temp folder, be that half-written or another user's. So ours
     * is put there first, in one step.
     */
    private static Path unpack() throws IOException {
        String name =
                LibUtils.createLibraryFileName(LibUtils.createPlatformLibraryName("JCudaDriver-" + JCudaVersion.get()));
        Path folder = Path.of(System.getProperty("java.io.tmpdir"));
        InputStream library = LibUtils.class.getResourceAsStream("/lib/" + name);
        if (library == null) {
            throw new IOException("the jar jcuda-natives for linux-x86_64 is not on the class path");
        }
        try (library) {
            Path draft = Files.createTempFile(folder, "onefold-", ".so");
            try (OutputStream out = Files.newOutputStream(draft)) {
                library.transferTo(out);
                return Files.move(draft, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new IOException(
                    "JCuda's library cannot be written to " + folder.resolve(name)
                            + "; name another folder with -Djava.io.tmpdir",
                    e);
        }
    }

    /** JCuda's message is a page of stack traces, and the last of them has the cause. */
    static String explain(String message) {
        String marker = "UnsatisfiedLinkError: ";
        String cause =
                message.contains(marker) ? message.substring(message.lastIndexOf(marker) + marker.length()) : message;
        cause = cause.lines().findFirst().orElse("");
        return cause.contains("libcuda.so.1: cannot open")
                ? "the NVIDIA driver's libcuda.so.1 was not found; install it, or add its folder to LD_LIBRARY_PATH"
                : "JCuda's library cannot be loaded: " + cause;
    }
}
