package io.onefold.server.internal.launch;

import org.slf4j.LoggerFactory;

/**
 * Adds the Vector API to a running JVM. Starting with {@code --add-modules jdk.incubator.vector} gives the same code,
 * but it prints a warning that no flag turns off, and keeps the JVM from using its archived module graph.
 */
public final class VectorModule {
    private static final String NAME = "jdk.incubator.vector";

    private VectorModule() {}

    /** Loads the module as the JDK loads those of its own agents. The jar's manifest grants the access. */
    public static void load() {
        if (ModuleLayer.boot().findModule(NAME).isPresent()) {
            return;
        }
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, NAME);
        } catch (ReflectiveOperationException e) {
            LoggerFactory.getLogger(VectorModule.class)
                    .warn("Running without the Vector API, which is slower. Try JAVA_OPTS=--add-modules={}", NAME);
        }
    }
}
