-- An invented wiki, for trying the import.
CREATE TABLE `pagelinks` (
  `pl_from` int,
  `pl_from_namespace` int,
  `pl_target_id` int
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `pagelinks` DISABLE KEYS */;
INSERT INTO `pagelinks` VALUES
(10,0,1),
(10,0,2),
(10,0,3),
(10,0,4),
(13,0,5),
(13,0,6),
(13,0,3),
(16,0,5),
(16,0,3),
(16,0,4),
(16,0,7),
(19,0,8),
(19,0,9),
(19,0,4),
(22,0,10),
(22,0,11),
(22,0,9),
(25,0,8),
(25,0,9),
(31,0,5);
/*!40000 ALTER TABLE `pagelinks` ENABLE KEYS */;

-- Dump completed on 2027-01-01
