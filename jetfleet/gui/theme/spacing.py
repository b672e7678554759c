"""The window's distances and corners, in pixels at 100% scaling."""

# Between an icon and its text, or between two lines of one item.
TIGHT = 4
# Between the controls of one row.
NEAR = 8
# Between cards.
GAP = 12
# Between a card's edge and its content.
PADDING = 14
# Between the page's content and the window's edge.
MARGIN = 22

CARD_RADIUS = 8
CONTROL_RADIUS = 6
ICON = 16
