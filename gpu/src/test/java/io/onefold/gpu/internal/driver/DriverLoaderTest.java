package io.onefold.gpu.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.onefold.core.spi.FingerprintProvider;
import io.onefold.gpu.CudaProvider;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

class DriverLoaderTest {
    private static final String JCUDA_MESSAGE = """
            Error while loading native library "JCudaDriver-12.6.0-linux-x86_64"
            Stack trace from the attempt to load the library as a file:
            java.lang.UnsatisfiedLinkError: no JCudaDriver-12.6.0-linux-x86_64 in java.library.path: /lib
            \tat jcuda.LibUtils.loadLibrary(LibUtils.java:168)
            Stack trace from the attempt to load the library as a resource:
            java.lang.UnsatisfiedLinkError: /tmp/libJCudaDriver.so: CAUSE
            \tat jcuda.LibUtils.loadLibraryResource(LibUtils.java:281)
            """;

    @Test
    void aStoreFindsTheProvider() {
        assertThat(ServiceLoader.load(FingerprintProvider.class))
                .singleElement()
                .isInstanceOf(CudaProvider.class);
    }

    @Test
    void aPageOfStackTracesBecomesOneSentence() {
        assertThat(DriverLoader.explain(JCUDA_MESSAGE.replace("CAUSE", "libcuda.so.1: cannot open shared object file")))
                .startsWith("the NVIDIA driver's libcuda.so.1 was not found");
        assertThat(DriverLoader.explain(JCUDA_MESSAGE.replace("CAUSE", "failed to map segment")))
                .isEqualTo("JCuda's library cannot be loaded: /tmp/libJCudaDriver.so: failed to map segment");
    }
}
