package io.onefold.gpu.internal.tool;

import io.onefold.core.spi.FingerprintDevice.Answer;
import io.onefold.gpu.internal.device.GpuDevice;
import io.onefold.gpu.internal.device.Gpus;
import io.onefold.gpu.internal.tool.Trials.Trial;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The outcome of {@code gpu check}: each device's digests, compared with the JDK's. */
record Check(List<Device> devices, List<String> problems) implements GpuTool.Report {
    record Device(String name, String model, List<Outcome> trials) {}

    record Outcome(String name, int chunks, boolean passed) {}

    static Check run(GpuTool.DriverSource source) {
        List<String> problems = new ArrayList<>();
        List<GpuDevice> gpus;
        try {
            gpus = Gpus.open(source.load(), problems::add);
        } catch (IOException e) {
            return new Check(List.of(), List.of(String.valueOf(e.getMessage())));
        }
        try {
            List<Trial> trials = Trials.all();
            List<Device> devices = new ArrayList<>();
            for (GpuDevice gpu : gpus) {
                List<Outcome> outcomes = new ArrayList<>();
                trials.forEach(trial -> outcomes.add(attempt(trial, gpu, problems)));
                devices.add(new Device(gpu.name(), gpu.model(), outcomes));
            }
            return new Check(devices, problems);
        } finally {
            gpus.forEach(GpuDevice::close);
        }
    }

    private static Outcome attempt(Trial trial, GpuDevice gpu, List<String> problems) {
        List<Sample> samples = trial.samples();
        int chunks = samples.stream().mapToInt(sample -> sample.chunks.size()).sum();
        List<CompletableFuture<Answer>> answers = samples.stream()
                .map(sample -> gpu.fingerprint(sample.prefix, sample.chunks))
                .toList();
        try {
            for (int i = 0; i < samples.size(); i++) {
                samples.get(i).verify(answers.get(i));
            }
            return new Outcome(trial.name(), chunks, true);
        } catch (IOException e) {
            problems.add(gpu.name() + " failed at " + trial.name() + ": " + e.getMessage());
            return new Outcome(trial.name(), chunks, false);
        }
    }

    @Override
    public String text() {
        StringBuilder text = new StringBuilder();
        for (Device device : devices) {
            text.append(device.name() + ": " + device.model() + "\n");
            for (Outcome trial : device.trials()) {
                String verdict = trial.passed() ? "ok    " : "FAILED";
                text.append("  " + verdict + " " + trial.name() + " (" + trial.chunks() + " chunks)\n");
            }
        }
        return text.toString();
    }
}
