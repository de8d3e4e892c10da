package io.onefold.objects.internal.entry;

import io.onefold.objects.ChecksumAlgorithm;
import io.onefold.objects.ChecksumType;

/** The checksum that an upload is to end with. */
public record ChecksumPlan(ChecksumAlgorithm algorithm, ChecksumType type) {}
