package io.onefold.gpu;

import io.onefold.core.spi.FingerprintDevice;
import io.onefold.core.spi.FingerprintProvider;
import io.onefold.gpu.internal.device.Gpus;
import io.onefold.gpu.internal.driver.DriverLoader;
import java.io.IOException;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Opens the NVIDIA GPUs that {@code CUDA_VISIBLE_DEVICES} allows. Call it yourself only to share them between stores. */
public final class CudaProvider implements FingerprintProvider {
    /** Loads nothing: the driver starts in {@link #open}. */
    public CudaProvider() {}

    @Override
    public List<FingerprintDevice> open() throws IOException {
        return List.copyOf(Gpus.open(
                DriverLoader.load(),
                problem -> LoggerFactory.getLogger(CudaProvider.class).warn("{}", problem)));
    }
}
