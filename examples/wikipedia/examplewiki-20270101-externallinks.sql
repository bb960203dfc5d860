-- An invented wiki, for trying the import.
CREATE TABLE `externallinks` (
  `el_from` int,
  `el_to_domain_index` varbinary(255),
  `el_to_path` varbinary(255)
) ENGINE=InnoDB;

/*!40000 ALTER TABLE `externallinks` DISABLE KEYS */;
INSERT INTO `externallinks` VALUES
(10,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000001'),
(13,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000002'),
(16,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000003'),
(19,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000004'),
(22,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000005'),
(25,'https://org.musicbrainz.','/artist/00000000-0000-4000-8000-000000000006');
/*!40000 ALTER TABLE `externallinks` ENABLE KEYS */;

-- Dump completed on 2027-01-01
