"""Times pyengine beside other engines, and measures its other figures of speed and memory."""
