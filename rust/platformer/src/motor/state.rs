/// What a walker's body is doing. The numbers are the addon's `STATE_` constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum State {
    #[default]
    Idle = 0,
    Walking = 1,
    Jumping = 2,
    Falling = 3,
    Climbing = 4,
    Waiting = 5,
    Riding = 6,
    Suspended = 7,
    WallSliding = 8,
    Dashing = 9,
    Hanging = 10,
    Crouching = 11,
    OnLink = 12,
    Crawling = 13,
}
