SELECT speed_class, meaning FROM speed_classes_v1 ORDER BY position
