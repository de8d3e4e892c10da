package io.onefold.gpu.internal.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.function.IntSupplier;
import jcuda.CudaException;
import jcuda.driver.CUresult;
import org.junit.jupiter.api.Test;

class CudaDriverTest {
    @Test
    void aLackOfMemoryIsKnownAlsoIfTheApplicationHasSwitchedExceptionsOn() {
        IntSupplier returning = () -> CUresult.CUDA_ERROR_OUT_OF_MEMORY;
        IntSupplier throwing = () -> {
            throw new CudaException(CUresult.stringFor(returning.getAsInt()));
        };
        for (IntSupplier call : List.of(returning, throwing)) {
            assertThatThrownBy(() -> CudaDriver.check("cuMemAlloc", call))
                    .isInstanceOfSatisfying(
                            DriverException.class,
                            e -> assertThat(e.isOutOfMemory()).isTrue())
                    .hasMessageContaining("cuMemAlloc gave 2, CUDA_ERROR_OUT_OF_MEMORY");
        }
    }
}
