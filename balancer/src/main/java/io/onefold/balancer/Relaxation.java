package io.onefold.balancer;

/** A rule of {@link TransitionGuide} that a step breaks because no other way forward was found, least important first. */
public enum Relaxation {
    /** More than three components of a group are unstable. */
    UNSTABLE_COMPONENTS,
    /** More than one distinguished component of a group is unstable. */
    UNSTABLE_DISTINGUISHED
}
