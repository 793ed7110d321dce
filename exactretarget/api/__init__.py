"""What `exactretarget` exports. Heavy libraries are imported where they are used, so `check` starts fast."""
