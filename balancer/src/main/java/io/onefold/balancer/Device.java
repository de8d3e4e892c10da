package io.onefold.balancer;

/** A disk, or whatever fills and fails as one. Its name is unique in the whole topology. */
public record Device(String name, long capacityBytes) {
    /** Throws {@link IllegalArgumentException} if the name is blank or the capacity is not above 0. */
    public Device {
        if (name.isBlank()) {
            throw new IllegalArgumentException("a device needs a name");
        }
        if (capacityBytes <= 0) {
            throw new IllegalArgumentException(
                    "the capacity of '" + name + "' must be above 0; leave it out to empty it");
        }
    }
}
